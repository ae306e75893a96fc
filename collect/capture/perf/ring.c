#include "collect/capture/perf/ring.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collect/capture/perf/record.h"

struct MxKernelRing {
	MxRing source;
	GMutex lock;
	uint64_t spare[MX_RING_RECORD_BYTES / sizeof(uint64_t)];
};

static MxRing ring_in(void *memory, size_t size, int fd)
{
	return (MxRing){
		.control = memory, .data = (uint8_t *)memory + getpagesize(), .size = size, .fd = fd
	};
}

MxRing *mx_ring_new(int fd, size_t size, bool is_backward)
{
	int access = is_backward ? PROT_READ : PROT_READ | PROT_WRITE;
	void *memory = mmap(NULL, getpagesize() + size, access, MAP_SHARED, fd, 0);
	MxRing ring = ring_in(memory, size, fd);

	return memory == MAP_FAILED ? NULL : g_memdup2(&ring, sizeof(ring));
}

static void unmap(const MxRing *ring)
{
	munmap(ring->control, getpagesize() + ring->size);
}

void mx_ring_free(MxRing *ring)
{
	unmap(ring);
	if (ring->source)
		unmap(&ring->source->source);
	g_free(ring->source);
	g_free(ring);
}

void mx_ring_extend(MxRing *ring, size_t size)
{
	void *memory = mmap(NULL, getpagesize() + size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return;

	MxKernelRing *source = g_new(MxKernelRing, 1);

	source->source = *ring;
	g_mutex_init(&source->lock);
	*ring = ring_in(memory, size, ring->fd);
	ring->source = source;
}

static uint64_t load_head(const MxRing *ring)
{
	return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

static void put(const MxRing *ring, uint64_t position, const void *bytes, size_t size)
{
	size_t start = position & (ring->size - 1), first = MIN(size, ring->size - start);

	memcpy((uint8_t *)ring->data + start, bytes, first);
	memcpy((uint8_t *)ring->data, (const uint8_t *)bytes + first, size - first);
}

/* Leaves out the room that its stack does not use, and returns the size that is left. */
static size_t put_record(const MxRing *ring, uint64_t position,
			 const struct perf_event_header *record)
{
	MxPerfStackRoom room = mx_perf_stack_room(record);
	struct perf_event_header header = *record;
	uint64_t used = room.used;

	header.size -= room.unused;
	put(ring, position, record, header.size);
	if (!room.unused)
		return header.size;
	put(ring, position, &header, sizeof(header));
	put(ring, position + room.offset - sizeof(used), &used, sizeof(used));
	put(ring, position + room.offset + used,
	    (const uint8_t *)record + record->size - sizeof(used), sizeof(used));
	return header.size;
}

void mx_ring_copy_out(const MxRing *ring)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->source->lock);
	MxRing *source = &ring->source->source;
	uint64_t head = load_head(ring);
	uint64_t end = __atomic_load_n(&ring->control->data_tail, __ATOMIC_ACQUIRE) + ring->size;
	uint32_t type;

	source->head = load_head(source);
	for (size_t size; (size = mx_ring_peek(source, &type)) && head + size <= end;) {
		head += put_record(ring, head, mx_ring_record(source, size, ring->source->spare));
		mx_ring_pop(source, size);
	}
	__atomic_store_n(&ring->control->data_head, head, __ATOMIC_RELEASE);
}

void mx_ring_rewind(MxRing *ring)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->source->lock);

	if (ring->tail == load_head(ring))
		ring->head = ring->tail = ring->control->data_head = ring->control->data_tail = 0;
}

void mx_ring_refresh(MxRing *ring)
{
	if (ring->source)
		mx_ring_copy_out(ring);
	ring->head = load_head(ring);
}

void mx_ring_start_at_newest(MxRing *ring)
{
	ring->tail = load_head(ring);
	ring->head = ring->tail + ring->size;
}

uint64_t mx_ring_word(const MxRing *ring, size_t offset)
{
	return *(const uint64_t *)(ring->data + ((ring->tail + offset) & (ring->size - 1)));
}

size_t mx_ring_peek_in_place(const MxRing *ring, uint32_t *type)
{
	uint64_t unread = ring->head - ring->tail, word = unread ? mx_ring_word(ring, 0) : 0;
	struct perf_event_header header;

	memcpy(&header, &word, sizeof(header));
	*type = header.type;
	return header.size % 8 || header.size > MIN(unread, ring->size) ? 0 : header.size;
}

size_t mx_ring_peek(MxRing *ring, uint32_t *type)
{
	size_t size = mx_ring_peek_in_place(ring, type);

	if (!size && ring->head != ring->tail)
		mx_ring_pop(ring, ring->head - ring->tail);
	return size;
}

const void *mx_ring_record(const MxRing *ring, size_t size, void *spare)
{
	size_t start = ring->tail & (ring->size - 1), room = ring->size - start;

	if (size <= room)
		return ring->data + start;
	memcpy(mempcpy(spare, ring->data + start, room), ring->data, size - room);
	return spare;
}

void mx_ring_pop(MxRing *ring, size_t size)
{
	ring->tail += size;
	__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}
