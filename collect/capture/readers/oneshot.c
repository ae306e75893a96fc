#include "collect/capture/readers/oneshot.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/capture/perf_record.h"
#include "collect/capture/readers/hold.h"
#include "collect/capture/readers/latency.h"
#include "collect/system/clock.h"
#include "collect/system/host.h"
#include "common/base/file.h"

#define MAX_CLOCKS 8
#define DESCRIPTORS_PER_CLOCK 3
/* The scheduler lets a reader in again only once the thread has had about as long as it did. */
#define SHORTEST_DELAY (25 * MX_MICROSECOND)
/* The thread's clock starts only once the reader has gone to sleep. */
#define SLACK (100 * MX_MICROSECOND)
/* A kernel that is not preemptible lets the reader in when it is done, or about to sleep. */
#define KERNEL_PATIENCE MX_MILLISECOND
#define MAX_EARLY_WAKINGS 3
#define IDLE_LOOKS 16

/* A perf clock of one thread, which runs while that is on the reader's CPU. */
typedef struct {
	pid_t pid, tid;
	int fd;
	bool is_set;
	bool has_shot; /* the kernel switches it off after its next sample */
	int64_t delay, weight;
	int64_t last_set;
	MxHeld held;
} Clock;

typedef struct {
	MxReader *reader;
	Clock clocks[MAX_CLOCKS];
	size_t clock_count;
	MxLatency waking;   /* from a sample until the reader runs */
	MxLatency overshoot; /* from when a clock is due until its sample */
	MxStackCopy stack;
	uint64_t spare[MX_RING_RECORD_BYTES / sizeof(uint64_t)];
} Sampler;

#define FOR_EACH(clock, sampler)                                                                   \
	for (Clock * (clock) = (sampler)->clocks;                                                  \
	     (clock) < (sampler)->clocks + (sampler)->clock_count; (clock)++)

static void close_clock(Clock *clock)
{
	mx_close(&clock->fd);
	mx_held_clear(&clock->held);
	*clock = (Clock){ .fd = -1, .held = MX_HELD_INIT };
}

static Clock *find_clock(Sampler *sampler, pid_t tid)
{
	FOR_EACH(clock, sampler)
		if (clock->tid == tid)
			return clock;
	return NULL;
}

static Clock *open_clock(Sampler *sampler, const MxSubject *subject)
{
	const MxReader *reader = sampler->reader;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = MX_SECOND,
		.sample_type = MX_PERF_SNAPSHOT | PERF_SAMPLE_READ,
		.sample_regs_user = mx_registers_perf_mask(),
		.sample_stack_user = reader->shared->stack_bytes,
		.disabled = 1,
		.exclude_kernel = !reader->shared->kernel_frames,
		.exclude_hv = 1,
		.exclude_callchain_kernel = !reader->shared->kernel_frames,
		.exclude_callchain_user = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.wakeup_events = 1,
	};
	Clock *oldest = sampler->clocks;

	FOR_EACH(clock, sampler)
		if (clock->last_set < oldest->last_set)
			oldest = clock;
	close_clock(oldest);
	oldest->fd = (int)syscall(SYS_perf_event_open, &attr, subject->tid, reader->cpu, -1,
				  PERF_FLAG_FD_CLOEXEC);
	if (oldest->fd < 0 ||
	    ioctl(oldest->fd, PERF_EVENT_IOC_SET_OUTPUT, reader->samples->fd) < 0) {
		close_clock(oldest);
		return NULL;
	}
	oldest->pid = subject->pid;
	oldest->tid = subject->tid;
	return oldest;
}

static void set_clock(Clock *clock, int64_t delay, int64_t weight)
{
	ioctl(clock->fd, PERF_EVENT_IOC_RESET, 0);
	ioctl(clock->fd, PERF_EVENT_IOC_PERIOD, &delay);
	if (!clock->has_shot)
		ioctl(clock->fd, PERF_EVENT_IOC_REFRESH, 1);
	else if (!clock->is_set)
		ioctl(clock->fd, PERF_EVENT_IOC_ENABLE, 0);
	clock->is_set = clock->has_shot = true;
	clock->delay = delay;
	clock->weight = weight;
	clock->last_set = mx_clock_now();
}

static void stop_clock(Clock *clock)
{
	ioctl(clock->fd, PERF_EVENT_IOC_DISABLE, 0);
	clock->is_set = false;
}

static int64_t read_clock(const Clock *clock)
{
	int64_t count;

	return read(clock->fd, &count, sizeof(count)) == sizeof(count) ? count : 0;
}

/* perf drops the samples that fall in the kernel. With @just_now, the thread stands where one did. */
static void report_kernel_time(Sampler *sampler, Clock *clock, bool just_now)
{
	MxReader *reader = sampler->reader;
	g_auto(MxSubject) subject = { 0 };
	MxHit *hit = NULL;

	if (just_now && mx_subjects_find(reader->shared->subjects, clock->pid, clock->tid, &subject))
		hit = mx_hold_read_heap(&clock->held, &subject, reader, MX_GAP_KERNEL,
					clock->weight);
	hit = hit ?: mx_hit_new(clock->pid, clock->tid, reader->woken, clock->weight);
	hit->snapshot.gap = MX_GAP_KERNEL;
	mx_reader_report(reader, hit);
}

static bool is_as_sampled(const MxSnapshot *now, const MxSnapshot *sampled)
{
	size_t size = MIN(now->stack_size, sampled->stack_size);

	return now->stack_size && (!size || !memcmp(now->stack, sampled->stack, size));
}

/* Reads what the sample lacks, and returns both if they are of one instant. */
static MxHit *complete(Sampler *sampler, Clock *clock, const MxSubject *subject,
		       const MxEvent *sample)
{
	const MxReader *reader = sampler->reader;
	int64_t lateness = reader->woken - sample->time;
	bool is_ready;

	if (!mx_latency_is_usual(&sampler->waking, lateness) &&
	    !(sample->snapshot->kernel_depth && lateness < KERNEL_PATIENCE))
		return NULL;
	if (!mx_hold_begin(&clock->held, subject))
		return NULL;

	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, sample->time, clock->weight);

	hit->snapshot.registers = sample->snapshot->registers;
	hit->snapshot.kernel_depth = sample->snapshot->kernel_depth;
	hit->snapshot.kernel =
		g_memdup2(sample->snapshot->kernel, hit->snapshot.kernel_depth * sizeof(uint64_t));
	mx_hold_read(&clock->held, subject, &sampler->stack, hit);
	return is_as_sampled(&hit->snapshot, sample->snapshot) &&
			       mx_hold_is_unbroken(&clock->held, subject, reader->cpu, hit, &is_ready)
		       ? g_steal_pointer(&hit)
		       : NULL;
}

/* Where the thread was preempted later is as good a place, and its heap frames are true there. */
static MxHit *make_up_for(Sampler *sampler, Clock *clock, const MxSubject *subject)
{
	const MxPrevious *previous = mx_reader_previous(sampler->reader);

	return previous && previous->tid == subject->tid && previous->is_ready
		       ? mx_hold_read_heap(&clock->held, subject, sampler->reader, MX_GAP_UNSAFE,
					   clock->weight)
		       : NULL;
}

static void report_sample(Sampler *sampler, Clock *clock, const MxEvent *sample)
{
	const MxReaderShared *shared = sampler->reader->shared;
	g_auto(MxSubject) subject = { 0 };
	MxHit *hit = NULL;

	if (!mx_subjects_find(shared->subjects, clock->pid, clock->tid, &subject))
		return;
	if (sample->snapshot->registers.known >> MX_REG_SP & 1 &&
	    (subject.heap || subject.is_deep || shared->stack_bytes < MX_SAMPLE_STACK_BYTES))
		hit = complete(sampler, clock, &subject, sample)
			      ?: make_up_for(sampler, clock, &subject);
	if (!hit) {
		hit = mx_hit_new(clock->pid, clock->tid, sample->time, clock->weight);
		mx_hit_copy(hit, sample->snapshot);
		hit->snapshot.is_late = subject.heap;
	}
	mx_reader_report(sampler->reader, hit);
}

static void take_record(Sampler *sampler, MxPerfRecord *record)
{
	const MxReader *reader = sampler->reader;
	Clock *clock = find_clock(sampler, record->event.tid);
	int64_t count;

	if (record->header->type == PERF_RECORD_LOST)
		FOR_EACH(each, sampler)
			close_clock(each);
	if (record->header->type != PERF_RECORD_SAMPLE || !clock ||
	    !mx_cursor_copy(&record->body, &count, sizeof(count)) || !mx_perf_decode(record))
		return;
	clock->has_shot = false;
	if (!clock->is_set)
		return;
	clock->is_set = false;
	mx_latency_add(&sampler->waking, reader->woken - record->event.time);
	/* It is not the first time that the clock was due. */
	if (!reader->shared->kernel_frames && count >= 2 * clock->delay) {
		report_kernel_time(sampler, clock, false);
		return;
	}
	mx_latency_add(&sampler->overshoot, count - clock->delay);
	report_sample(sampler, clock, &record->event);
}

static void take_records(Sampler *sampler)
{
	MxRing *ring = sampler->reader->samples;
	MxPerfRecord record;
	uint32_t type;

	mx_ring_refresh(ring);
	for (size_t size; (size = mx_ring_peek(ring, &type)); mx_ring_pop(ring, size))
		if (mx_perf_identify(mx_ring_record(ring, size, sampler->spare), &record))
			take_record(sampler, &record);
}

/* Returns whether it was due without a sample. */
static bool check_clock(Sampler *sampler, Clock *clock, int64_t count)
{
	int64_t overdue = count - clock->delay;

	if (overdue < 0)
		return false;
	stop_clock(clock);
	take_records(sampler);
	if (!clock->tid || !clock->has_shot)
		return true;
	/* Even so a tick may come with no registers, or its sample be lost. */
	if (sampler->reader->shared->kernel_frames)
		close_clock(clock);
	else
		report_kernel_time(sampler, clock,
				   mx_latency_is_usual(&sampler->waking,
						       overdue - sampler->overshoot.usual));
	return true;
}

/*
 * Sleeps up to @time, taking the samples of all clocks. If @clock is due then, the interrupt of
 * that ends the sleep, whether or not it makes a sample. Returns how long @clock has still to run.
 */
static int64_t await(Sampler *sampler, Clock *clock, int64_t time)
{
	MxReader *reader = sampler->reader;
	MxWoken cause;

	do {
		cause = mx_reader_sleep(reader, time, clock ? SLACK + sampler->waking.usual : 0);
		take_records(sampler);
	} while (cause == MX_WOKEN_BY_SAMPLE && (!clock || clock->is_set));
	if (!clock || !clock->is_set || cause == MX_WOKEN_TO_REST)
		return 0;

	int64_t count = read_clock(clock);

	return check_clock(sampler, clock, count) ? 0 : clock->delay - count;
}

/* A clock that outlasts the thread's turn fires in its next, so the start of a turn has its share. */
static Clock *sample_soon(Sampler *sampler, const MxSubject *subject, int64_t weight)
{
	MxReader *reader = sampler->reader;
	Clock *clock = find_clock(sampler, subject->tid) ?: open_clock(sampler, subject);

	if (clock && clock->is_set && !check_clock(sampler, clock, read_clock(clock)))
		weight += clock->weight;
	if (!clock || !clock->tid)
		return NULL;

	int64_t left = MAX(SHORTEST_DELAY, 3 * sampler->overshoot.usual);

	if (!reader->is_real_time)
		left = MAX(left, MIN(mx_clock_now() - reader->woken, reader->cost) + left / 2);
	set_clock(clock, left, weight);
	for (int i = 0; left && i < MAX_EARLY_WAKINGS; i++) {
		int64_t time = mx_clock_now() + left;
		const MxPrevious *previous;

		left = await(sampler, clock, time);
		previous = left ? mx_reader_previous(reader) : NULL;
		if (!previous || previous->tid != subject->tid || !previous->is_ready)
			break;
	}
	return clock->is_set ? NULL : clock;
}

/* A thread that keeps its CPU needs no look, since its clock can be set a whole gap ahead. */
static bool sample_steady(Sampler *sampler, Clock *clock, int64_t gap, int64_t time)
{
	set_clock(clock, gap, gap);
	if (!await(sampler, clock, time))
		return true;
	stop_clock(clock);
	take_records(sampler);
	return false;
}

static bool is_still_wanted(const Sampler *sampler, const Clock *clock)
{
	g_auto(MxSubject) subject = { 0 };

	return clock && clock->tid &&
	       mx_subjects_find(sampler->reader->shared->subjects, clock->pid, clock->tid, &subject);
}

static void take_samples(Sampler *sampler)
{
	MxReader *reader = sampler->reader;
	Clock *steady = NULL;
	pid_t last = 0;

	while (!reader->shared->resting) {
		int64_t gap = mx_reader_draw_gap(reader), time = mx_clock_now() + gap;
		int64_t start = mx_clock_read(CLOCK_THREAD_CPUTIME_ID), interrupts = 1;
		g_auto(MxSubject) subject = { 0 };

		if (!is_still_wanted(sampler, steady)) {
			steady = NULL;
			await(sampler, NULL, time);
		} else if (!sample_steady(sampler, steady, gap, time)) {
			steady = NULL;
			last = 0;
		}
		if (!steady && mx_reader_find_subject(reader, time, &subject)) {
			Clock *clock = sample_soon(sampler, &subject, gap);

			steady = subject.tid == last ? clock : NULL;
			last = subject.tid;
			interrupts++;
		} else if (!steady) {
			last = 0;
			if (reader->empty_looks == IDLE_LOOKS)
				FOR_EACH(clock, sampler)
					if (!clock->is_set)
						close_clock(clock);
			continue;
		}
		mx_reader_add_cost(reader,
				   mx_clock_read(CLOCK_THREAD_CPUTIME_ID) - start +
					   interrupts * (sampler->overshoot.usual + sampler->waking.usual));
	}
}

void mx_oneshot_run(MxReader *reader)
{
	g_autofree Sampler *sampler = g_new0(Sampler, 1);
	int64_t room = mx_host_descriptor_limit() / 4 / reader->shared->cpu_count;

	sampler->reader = reader;
	sampler->clock_count = CLAMP(room / DESCRIPTORS_PER_CLOCK, 1, MAX_CLOCKS);
	FOR_EACH(clock, sampler)
		*clock = (Clock){ .fd = -1, .held = MX_HELD_INIT };
	take_samples(sampler);
	FOR_EACH(clock, sampler)
		close_clock(clock);
	take_records(sampler);
	mx_stack_copy_clear(&sampler->stack);
}
