/*
 * A reader's samples where perf is allowed. It gives a thread a perf clock of its own, whose
 * interrupt wakes the reader, so that it reads the rest of the thread's stack, and its heap frames,
 * before the thread has moved. It finds threads by spot checks: at random instants it sees who has
 * its CPU. Such a check is a sample too, which is all that a thread with a brief life gets.
 */
#include "collect/capture/perf/record.h"
#include "collect/capture/readers/clock.h"
#include "collect/capture/readers/hold.h"
#include "collect/capture/readers/latency.h"
#include "collect/system/clock.h"
#include "collect/system/host.h"

/* Adds to a sample of perf's what can be read only from a thread that stands still. */
/* A kernel that is not preemptible lets the reader in when it is done, or about to sleep. */
#define MX_KERNEL_PATIENCE MX_MILLISECOND

typedef struct {
	MxCpuReader *reader;
	MxLatency waking; /* from a sample until the reader runs */
	double late_part; /* of the recent samples */
	MxStackCopy stack;
} Completer;

#define LATE_MEMORY 32
#define MOST_DROPPED 0.4

#define MAX_THREADS 32
#define DESCRIPTORS_PER_THREAD 4
#define SHORTEST_DELAY (25 * MX_MICROSECOND)
/* A thread's clock starts only once the reader has gone to sleep. */
#define SLACK (100 * MX_MICROSECOND)
#define MAX_WAKINGS 3

/*
 * Its long clock runs for a whole gap of its CPU time, through its sleeps. Its short clock runs for
 * a moment after a spot check has found it. Where perf drops the samples that fall in the kernel,
 * only a reader that knows when one is due can be there for its heap frames. So for a thread that
 * has those, the time in the kernel is that of the spot checks, and for others that of the long
 * clock.
 */
typedef struct {
	pid_t pid, tid;
	bool has_heap;
	MxThreadClock long_clock, short_clock;
	int64_t seen_count; /* of the long clock, at the last spot check */
	int64_t short_weight;
	bool is_short_for_kernel;
	int64_t last_used;
	MxHeld held;
} ClockedThread;

typedef struct {
	MxCpuReader *reader;
	ClockedThread threads[MAX_THREADS];
	size_t thread_count;
	Completer completer;
	MxLatency overshoot; /* from when a clock is due until its sample */
	uint64_t spare[MX_RING_RECORD_BYTES / sizeof(uint64_t)];
} PerfSampler;

#define FOR_EACH(thread, sampler)                                                                  \
	for (ClockedThread * (thread) = (sampler)->threads;                                        \
	     (thread) < (sampler)->threads + (sampler)->thread_count; (thread)++)

#define NO_THREAD                                                                                  \
	((ClockedThread){ .long_clock = MX_THREAD_CLOCK_INIT,                                      \
			  .short_clock = MX_THREAD_CLOCK_INIT,                                     \
			  .held = MX_HELD_INIT })

/* Sets *@is_late if the thread had moved on before it was held. */
static MxReaderSample *join(Completer *completer, MxHeld *held, const MxWatchedThread *watched,
			    const MxEvent *event, int64_t weight, bool *is_late)
{
	const MxCpuReader *reader = completer->reader;
	const MxSnapshot *sampled = event->snapshot;
	int64_t lateness = reader->woken - event->time;

	*is_late = !mx_latency_is_usual(&completer->waking, lateness) &&
		   !(sampled->kernel_depth && lateness < MX_KERNEL_PATIENCE);
	if (*is_late || !mx_hold_begin(held, reader, watched, event->time))
		return NULL;

	g_autoptr(MxReaderSample) sample =
		mx_reader_sample_new(watched->pid, watched->tid, event->time, weight);

	sample->snapshot = *sampled;
	mx_hold_read(held, watched, &completer->stack, sample);
	if (!mx_hold_is_unbroken(held, reader, watched, sample) || !sample->snapshot.stack_size)
		return NULL;
	/* A call may fill a buffer on the stack, but can't return before a real-time reader runs.
	 */
	*is_late = !(sampled->kernel_depth && reader->is_real_time) &&
		   memcmp(sample->snapshot.stack, sampled->stack,
			  MIN(sample->snapshot.stack_size, sampled->stack_size)) != 0;
	if (*is_late)
		return NULL;
	mx_reader_sample_own_stacks(sample);
	return g_steal_pointer(&sample);
}

/*
 * The sample for @event, which has woken the reader. It joins nothing that is of another instant.
 * Whether the reader comes late does not depend on where the thread is, so while that is rare, such
 * a sample is dropped, and this is NULL.
 */
static MxReaderSample *complete_sample(Completer *completer, MxHeld *held,
				       const MxWatchedThread *watched, const MxEvent *event,
				       int64_t weight)
{
	bool is_late = false;
	bool may_drop = (watched->heap || watched->may_be_deep) && !event->snapshot->kernel_depth;
	bool drops = may_drop && completer->late_part < MOST_DROPPED;

	mx_latency_add(&completer->waking, completer->reader->woken - event->time);
	/* Those in the kernel are never dropped, and must not gain by that. */
	if (drops)
		weight = (int64_t)((double)weight / (1 - completer->late_part));

	MxReaderSample *sample = mx_registers_have(&event->snapshot->registers, MX_REG_SP)
					 ? join(completer, held, watched, event, weight, &is_late)
					 : NULL;

	if (may_drop)
		completer->late_part += (is_late - completer->late_part) / LATE_MEMORY;
	if (sample || (is_late && drops))
		return sample;
	sample = mx_reader_sample_new(watched->pid, watched->tid, event->time, weight);
	sample->snapshot = *event->snapshot;
	sample->snapshot.is_late = watched->heap;
	mx_reader_sample_own_stacks(sample);
	return sample;
}

static void forget(ClockedThread *thread)
{
	mx_thread_clock_close(&thread->long_clock);
	mx_thread_clock_close(&thread->short_clock);
	mx_held_clear(&thread->held);
	*thread = NO_THREAD;
}

static ClockedThread *find_thread(PerfSampler *sampler, pid_t tid)
{
	FOR_EACH(thread, sampler)
		if (thread->tid == tid)
			return thread;
	return NULL;
}

static ClockedThread *add_thread(PerfSampler *sampler, const MxWatchedThread *watched)
{
	ClockedThread *oldest = sampler->threads;

	FOR_EACH(thread, sampler)
		if (thread->last_used < oldest->last_used)
			oldest = thread;
	forget(oldest);
	oldest->pid = watched->pid;
	oldest->tid = watched->tid;
	return oldest;
}

static bool find_watched(const PerfSampler *sampler, ClockedThread *thread,
			 MxWatchedThread *watched)
{
	if (!mx_watch_list_find(sampler->reader->shared->watch_list, thread->pid, thread->tid,
				watched)) {
		forget(thread);
		return false;
	}
	thread->has_heap = watched->heap;
	thread->last_used = sampler->reader->woken;
	return true;
}

static void start_long_clock(PerfSampler *sampler, ClockedThread *thread)
{
	if (mx_thread_clock_open(&thread->long_clock, sampler->reader, thread->tid))
		mx_thread_clock_set(&thread->long_clock,
				    mx_reader_draw_delay(sampler->reader, thread->has_heap));
	thread->seen_count = -1;
}

/* With @watched, the thread stands where the sample would have been. */
static void report_kernel_time(PerfSampler *sampler, ClockedThread *thread,
			       const MxWatchedThread *watched, int64_t weight)
{
	MxCpuReader *reader = sampler->reader;
	MxReaderSample *sample =
		watched ? mx_hold_read_heap(&thread->held, watched, reader, MX_GAP_KERNEL, weight)
			: NULL;

	sample = sample ?: mx_reader_sample_new(thread->pid, thread->tid, reader->woken, weight);
	sample->snapshot.gap = MX_GAP_KERNEL;
	mx_reader_report(reader, sample);
}

/* How many the kernel dropped before a sample at @count. Steal delays one too, but out of step. */
static int64_t count_dropped(const PerfSampler *sampler, int64_t count, int64_t delay)
{
	bool is_on_time = count % delay < delay / 4 ||
			  mx_latency_is_usual(&sampler->overshoot, count % delay);

	return is_on_time && !sampler->reader->shared->kernel_frames ? MAX(count / delay - 1, 0)
								     : 0;
}

static void take_sample(PerfSampler *sampler, ClockedThread *thread, bool is_long, int64_t count,
			const MxEvent *event)
{
	int64_t delay = is_long ? thread->long_clock.delay : thread->short_clock.delay;
	int64_t dropped = count_dropped(sampler, count, delay);
	g_auto(MxWatchedThread) watched = { 0 };

	if (!find_watched(sampler, thread, &watched))
		return;
	if (!dropped)
		mx_latency_add(&sampler->overshoot, count - delay);

	MxReaderSample *sample =
		is_long || (!dropped && !thread->is_short_for_kernel)
			? complete_sample(&sampler->completer, &thread->held, &watched, event,
					  is_long ? delay : thread->short_weight)
			: NULL;

	if (sample)
		mx_reader_report(sampler->reader, sample);
	if (dropped && !(is_long && watched.heap))
		report_kernel_time(sampler, thread, NULL,
				   is_long ? dropped * delay : thread->short_weight);
	if (!thread->long_clock.is_set)
		start_long_clock(sampler, thread);
}

static void take_record(PerfSampler *sampler, MxPerfRecord *record)
{
	ClockedThread *thread = find_thread(sampler, record->event.tid);
	int64_t count;

	if (record->header->type == PERF_RECORD_LOST)
		FOR_EACH(each, sampler)
			forget(each);
	if (record->header->type != PERF_RECORD_SAMPLE || !thread || !thread->tid ||
	    !mx_cursor_copy(&record->body, &count, sizeof(count)) || !mx_perf_decode(record))
		return;

	MxThreadClock *clock = record->source == thread->long_clock.id ? &thread->long_clock
								       : &thread->short_clock;
	bool was_set = clock->is_set;

	if (record->source != clock->id)
		return;
	clock->is_set = clock->has_shot = false;
	if (was_set)
		take_sample(sampler, thread, clock == &thread->long_clock, count, &record->event);
}

static void take_records(PerfSampler *sampler)
{
	MxRing *ring = sampler->reader->samples;
	MxPerfRecord record;
	uint32_t type;

	mx_ring_refresh(ring);
	for (size_t size; (size = mx_ring_peek(ring, &type)); mx_ring_pop(ring, size))
		if (mx_perf_identify(mx_ring_record(ring, size, sampler->spare), &record))
			take_record(sampler, &record);
}

static int64_t find_slack(const PerfSampler *sampler)
{
	return SLACK + 2 * sampler->completer.waking.usual;
}

/*
 * Sleeps up to @time, taking the samples of all clocks. If @clock is due then, the interrupt of
 * that ends the sleep, whether or not it makes a sample. Returns whether it has made one.
 */
static bool await(PerfSampler *sampler, const MxThreadClock *clock, int64_t time)
{
	MxCpuReader *reader = sampler->reader;
	int64_t slack = clock ? find_slack(sampler) : 0;
	uint64_t settings = clock ? clock->settings : 0;

	for (MxWoken cause = MX_WOKEN_BY_SAMPLE; cause == MX_WOKEN_BY_SAMPLE;) {
		cause = mx_reader_sleep(reader, time, slack);
		take_records(sampler);
		if (clock && (!clock->is_set || clock->settings != settings))
			return true;
	}
	return false;
}

/*
 * For a clock that was expected at @time and is @overdue without a sample. Unless the thread has
 * run all along, the reader's own timer may have come first, and have put the thread in the kernel.
 */
static bool take_dropped(PerfSampler *sampler, ClockedThread *thread, int64_t time, int64_t overdue,
			 int64_t weight)
{
	g_auto(MxWatchedThread) watched = { 0 };

	if (sampler->reader->shared->kernel_frames ||
	    sampler->reader->woken - time - overdue > find_slack(sampler) * 3 / 4 ||
	    !find_watched(sampler, thread, &watched))
		return false;
	report_kernel_time(sampler, thread, overdue < MX_KERNEL_PATIENCE ? &watched : NULL, weight);
	return true;
}

static bool has_just_preempted(MxCpuReader *reader, const ClockedThread *thread)
{
	const MxPrevious *previous = mx_reader_previous(reader);

	return previous && previous->tid == thread->tid && previous->is_ready;
}

static int64_t find_short_delay(const PerfSampler *sampler, bool must_hold)
{
	const MxCpuReader *reader = sampler->reader;
	int64_t delay = MAX(SHORTEST_DELAY, 3 * sampler->overshoot.usual);

	/* A clock whose sample is dropped fires again, and must leave the thread most of its time.
	 */
	if (!reader->shared->kernel_frames)
		delay = MAX(delay, 2 * reader->check_latency.usual);
	/* The scheduler lets the reader in again only once the thread has had as long as it did. */
	if (must_hold && !reader->is_real_time)
		delay = MAX(delay, MIN(mx_clock_now() - reader->woken, reader->cost) + delay / 2);
	return delay;
}

/* One that outlasts the thread's turn fires in its next, so the start of a turn has its share. */
static void run_short_clock(PerfSampler *sampler, ClockedThread *thread, int64_t weight,
			    bool must_hold)
{
	MxThreadClock *clock = &thread->short_clock;
	int64_t left = 0;

	if (!mx_thread_clock_open(clock, sampler->reader, thread->tid))
		return;
	if (clock->is_set && mx_thread_clock_read(clock) >= 2 * clock->delay)
		report_kernel_time(sampler, thread, NULL, thread->short_weight);
	else if (clock->is_set)
		weight += thread->short_weight;
	thread->short_weight = weight;
	thread->is_short_for_kernel = thread->long_clock.is_set;
	for (int i = 0; i < MAX_WAKINGS && thread->tid; i++) {
		if (left <= 0)
			mx_thread_clock_set(clock, left = find_short_delay(sampler, must_hold));

		int64_t time = mx_clock_now() + left;

		if (await(sampler, clock, time))
			return;
		left = clock->delay - mx_thread_clock_read(clock);
		if (left <= 0 && take_dropped(sampler, thread, time, -left, weight)) {
			mx_thread_clock_stop(clock);
			if (!thread->long_clock.is_set)
				start_long_clock(sampler, thread);
			return;
		}
		if (!has_just_preempted(sampler->reader, thread))
			return;
	}
}

/* Returns the thread that had the CPU at @time, if it is sampled. */
static ClockedThread *spot_check(PerfSampler *sampler, int64_t time, int64_t weight)
{
	MxCpuReader *reader = sampler->reader;
	g_auto(MxWatchedThread) watched = { 0 };

	if (!mx_reader_spot_check(reader, time, &watched, &weight))
		return NULL;

	ClockedThread *thread = find_thread(sampler, watched.tid);

	if (thread && thread->long_clock.is_set) {
		int64_t count = mx_thread_clock_read(&thread->long_clock);

		/* The clock is that of an earlier thread with this id. */
		if (count == thread->seen_count)
			forget(g_steal_pointer(&thread));
		else
			thread->seen_count = count;
	}
	thread = thread ?: add_thread(sampler, &watched);
	thread->has_heap = watched.heap;
	thread->last_used = reader->woken;
	if (!thread->long_clock.is_set || (watched.heap && !reader->shared->kernel_frames))
		run_short_clock(sampler, thread, weight, watched.heap || watched.may_be_deep);
	return thread;
}

/* Sleeps until the long clock of @thread is due, if it runs on. Returns whether it did. */
static bool follow(PerfSampler *sampler, ClockedThread *thread, int64_t *time, int64_t *gap)
{
	MxThreadClock *long_clock = &thread->long_clock;
	int64_t count = thread->seen_count < 0 ? 0 : mx_thread_clock_read(long_clock);
	int64_t due = (count / long_clock->delay + 1) * long_clock->delay;

	*gap = due - count;
	*time = mx_clock_now() + *gap;
	if (await(sampler, long_clock, *time))
		return thread->tid;
	count = mx_thread_clock_read(long_clock);
	if (count < due)
		return false;

	bool was_dropped =
		take_dropped(sampler, thread, *time, count - due, thread->has_heap ? *gap : due);

	if (thread->tid)
		start_long_clock(sampler, thread);
	return was_dropped;
}

static void take_samples(PerfSampler *sampler)
{
	MxCpuReader *reader = sampler->reader;
	ClockedThread *thread = NULL;

	while (!reader->shared->resting) {
		int64_t gap = mx_reader_draw_gap(reader), time = mx_clock_now() + gap;
		bool runs_on = false;

		if (thread && thread->long_clock.is_set && has_just_preempted(reader, thread))
			runs_on = follow(sampler, thread, &time, &gap);
		else
			await(sampler, NULL, time);
		if (!runs_on)
			thread = spot_check(sampler, time, gap);
		mx_reader_count_cost(reader, thread, thread && thread->has_heap,
				     sampler->overshoot.usual + sampler->completer.waking.usual);
	}
}

void mx_sample_with_perf(MxCpuReader *reader)
{
	g_autofree PerfSampler *sampler = g_new0(PerfSampler, 1);
	int64_t room = mx_host_descriptor_limit() / 4 / reader->shared->cpu_count;

	sampler->reader = sampler->completer.reader = reader;
	sampler->thread_count = CLAMP(room / DESCRIPTORS_PER_THREAD, 1, MAX_THREADS);
	FOR_EACH(thread, sampler)
		*thread = NO_THREAD;
	take_samples(sampler);
	FOR_EACH(thread, sampler)
		forget(thread);
	take_records(sampler);
	mx_stack_copy_clear(&sampler->completer.stack);
}
