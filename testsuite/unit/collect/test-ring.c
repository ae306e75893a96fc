/* The extension of a perf ring, with a file in the kernel's place. */
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/capture/perf/record.h"
#include "collect/capture/perf/ring.h"
#include "common/base/file.h"

#define RING_BYTES (256 << 10)
#define ROOM_BYTES (30 << 10)

typedef struct {
	struct perf_event_header header;
	uint64_t source, task, time, cpu, kernel_depth, abi, registers[MX_REG_COUNT], room;
	uint8_t stack[ROOM_BYTES];
	uint64_t used;
} Sample;

/* Mostly shallow, of any alignment, and now and then with all of its room. */
static size_t stack_size(uint64_t number)
{
	return number % 50 == 49 ? ROOM_BYTES : 1 + number * 37 % 2000;
}

static void write_sample(MxRing *kernel, uint64_t number)
{
	Sample sample = { .header = { PERF_RECORD_SAMPLE, .size = sizeof(sample) },
			  .time = number,
			  .abi = PERF_SAMPLE_REGS_ABI_64,
			  .room = ROOM_BYTES,
			  .used = stack_size(number) };
	struct perf_event_mmap_page *control = kernel->control;

	for (size_t i = 0; i < sample.used; i++)
		sample.stack[i] = (uint8_t)(number + i);
	g_assert_cmpuint(control->data_head - control->data_tail + sizeof(sample), <=, RING_BYTES);

	size_t start = control->data_head % RING_BYTES,
	       first = MIN(sizeof(sample), RING_BYTES - start);

	memcpy((uint8_t *)kernel->data + start, &sample, first);
	memcpy((uint8_t *)kernel->data, (uint8_t *)&sample + first, sizeof(sample) - first);
	control->data_head += sizeof(sample);
}

static void read_sample(MxRing *ring, uint64_t number)
{
	static uint64_t spare[MX_RING_RECORD_BYTES / sizeof(uint64_t)];
	MxPerfRecord record;
	uint32_t type;

	mx_ring_refresh(ring);

	size_t size = mx_ring_peek(ring, &type);

	g_assert_cmpuint(size, >, 0);
	g_assert_true(mx_perf_identify(mx_ring_record(ring, size, spare), &record));
	g_assert_true(mx_perf_decode(&record));
	g_assert_cmpint(record.event.time, ==, number);
	g_assert_cmpuint(record.snapshot.stack_size, ==, stack_size(number));
	for (size_t i = 0; i < stack_size(number); i++)
		g_assert_cmpuint(((const uint8_t *)record.snapshot.stack)[i], ==,
				 (uint8_t)(number + i));
	mx_ring_pop(ring, size);
}

/* Either ring has room for 8 samples as perf writes them. */
static void test_backlog(void)
{
	const uint64_t backlog = 80, count = 600;
	mx_autofd int fd = memfd_create("ring", 0);

	g_assert_no_errno(ftruncate(fd, getpagesize() + RING_BYTES));

	MxRing *kernel = mx_ring_new(fd, RING_BYTES, false);
	MxRing *ring = mx_ring_new(fd, RING_BYTES, false);

	mx_ring_extend(ring, RING_BYTES);
	for (uint64_t number = 0; number < count + backlog; number++) {
		if (number < count)
			write_sample(kernel, number);
		mx_ring_copy_out(ring);
		if (number >= backlog)
			read_sample(ring, number - backlog);
		mx_ring_rewind(ring);
	}
	g_assert_cmpuint(ring->tail, ==, 0);
	write_sample(kernel, count);
	read_sample(ring, count);
	mx_ring_free(ring);
	mx_ring_free(kernel);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ring/holds-a-backlog-of-shallow-stacks", test_backlog);
	return g_test_run();
}
