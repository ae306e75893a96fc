/*
 * A reader's samples without perf. Heap frames are read at a random instant, which takes no more
 * than the CPU. Registers take a ptrace stop, which is made only at a tick that proves it harmless.
 */
#include <errno.h>

#include "collect/capture/readers/hold.h"
#include "collect/capture/readers/stops.h"
#include "collect/capture/readers/tick.h"
#include "collect/memory/memory.h"
#include "collect/system/clock.h"

/* A thread that is exiting refuses too. */
#define REFUSALS 3
/* As a part of a tick, how late a spot check may be. */
#define LATE_PARTS 16
#define YIELD_MEMORY 32
#define LEAST_YIELD 0.25
#define PLAIN_PLACES 256
/* At a place where a stop has found only the interpreter, one in so many is made all the same. */
#define PLAIN_RETRY 16

typedef struct {
	MxCpuReader *reader;
	MxTick *tick;
	MxHeld held;
	MxStackCopy stack;
	uint64_t plain_places[PLAIN_PLACES];
	double yield; /* the part of the ticks that are of use */
	pid_t refuser;
	unsigned refusals;
} TickSampler;

/* A spot check at a random instant, and the tick that follows it. */
typedef struct {
	int64_t gap, weight;    /* of a spot check, and of a tick */
	bool found;             /* either has found a watched thread */
	bool is_late;           /* the spot check may have missed its thread */
	MxFingerprint check;    /* of a thread without heap frames */
	MxReaderSample *sample; /* that the spot check has given */
} Attempt;

static void note_refusal(TickSampler *sampler, pid_t pid)
{
	sampler->refusals = pid == sampler->refuser ? sampler->refusals + 1 : 1;
	sampler->refuser = pid;
	if (sampler->refusals != REFUSALS)
		return;

	MxReaderSample *refusal = mx_reader_sample_new(pid, pid, mx_clock_now(), 0);

	refusal->event.kind = MX_EVENT_REFUSED;
	refusal->event.snapshot = NULL;
	mx_reader_report(sampler->reader, refusal);
}

static bool begin_hold(TickSampler *sampler, const MxWatchedThread *watched)
{
	const MxPrevious *previous = mx_reader_previous(sampler->reader);

	return previous->is_ready &&
	       mx_hold_begin(&sampler->held, sampler->reader, watched, previous->left);
}

/* The hold has begun, and the thread stands where a stop cuts no call short. */
static MxReaderSample *stop_and_read(TickSampler *sampler, const MxWatchedThread *watched,
				     int64_t weight)
{
	MxReaderShared *shared = sampler->reader->shared;
	g_autoptr(MxReaderSample) sample =
		mx_reader_sample_new(watched->pid, watched->tid, 0, weight);
	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =
		g_rw_lock_reader_locker_new(&shared->stops);
	MxStop stop;

	mx_stack_bounds_find(&sampler->held.bounds, watched->pid, watched->tid);
	if (!shared->may_stop ||
	    !mx_hold_is_unbroken(&sampler->held, sampler->reader, watched, sample) ||
	    !mx_reader_has_kept_cpu(sampler->reader))
		return NULL;
	if (!mx_stop_prepare(watched->tid)) {
		if (errno == EPERM)
			note_refusal(sampler, watched->pid);
		return NULL;
	}
	sampler->reader->must_exit =
		!mx_hold_still_stands(&sampler->held, sampler->reader, watched);
	if (sampler->reader->must_exit || !mx_stop_begin(&stop, watched->pid, watched->tid))
		return NULL;
	sample->event.time = mx_clock_now();
	if (sampler->reader->sleep == MX_SLEEP_INTERRUPT && mx_stopped_is_in_call(&stop.registers))
		mx_tick_note_error(sampler->tick);
	sample->snapshot.thread_pointer =
		mx_stopped_describe(&stop.registers, &sample->snapshot.registers);
	mx_hold_read(&sampler->held, watched, &sampler->stack, sample);
	mx_stop_end(&stop, watched->pid);
	mx_reader_sample_own_stacks(sample);
	if (watched->pid == sampler->refuser)
		sampler->refusals = 0;
	return g_steal_pointer(&sample);
}

static uint64_t *plain_place(TickSampler *sampler, uint64_t place)
{
	return &sampler->plain_places[place / MX_WORD % PLAIN_PLACES];
}

static uint64_t place_of(const MxReaderSample *sample)
{
	return sample && sample->snapshot.heap ? sample->snapshot.heap->place : 0;
}

static MxReaderSample *make_gap(const TickSampler *sampler, pid_t pid, pid_t tid, MxGap gap,
				int64_t weight)
{
	MxReaderSample *sample = mx_reader_sample_new(pid, tid, sampler->reader->woken, weight);

	sample->snapshot.gap = gap;
	return sample;
}

static MxFingerprint take_fingerprint(TickSampler *sampler, const MxWatchedThread *watched)
{
	mx_stack_bounds_find(&sampler->held.bounds, watched->pid, watched->tid);
	return mx_aliasing_take_fingerprint(sampler->reader->shared->aliasing, watched->pid,
					    watched->tid, &sampler->held.bounds);
}

static bool is_in_user_mode(const MxWatchedThread *watched)
{
	MxMemory memory = mx_memory_of_process(watched->tid);
	int32_t state;

	return watched->user_mode.address &&
	       mx_memory_read(&memory, watched->user_mode.address, &state, sizeof(state)) &&
	       state == watched->user_mode.value &&
	       mx_memory_word(&memory, watched->user_mode.owner_address) ==
		       watched->user_mode.owner;
}

/* A thread that no tick meets would never be known to its runtime's walker. */
static void introduce(TickSampler *sampler, const MxWatchedThread *watched)
{
	MxReaderSample *sample = make_gap(sampler, watched->pid, watched->tid, MX_GAP_UNSAFE, 1);

	sample->snapshot.thread_pointer = sampler->held.bounds.thread_pointer;
	mx_reader_report(sampler->reader, sample);
}

static void spot_check(TickSampler *sampler, int64_t time, Attempt *attempt)
{
	MxCpuReader *reader = sampler->reader;
	g_auto(MxWatchedThread) watched = { 0 };

	if (!mx_reader_spot_check(reader, time, &watched, &attempt->gap)) {
		attempt->is_late = watched.tid;
		return;
	}
	attempt->found = true;
	mx_tick_watch(sampler->tick, watched.pid);
	attempt->sample =
		mx_hold_read_heap(&sampler->held, &watched, reader, MX_GAP_UNSAFE, attempt->gap);
	if (attempt->sample || !begin_hold(sampler, &watched))
		return;
	if (is_in_user_mode(&watched)) {
		attempt->sample = stop_and_read(sampler, &watched, attempt->gap);
		return;
	}
	attempt->check = take_fingerprint(sampler, &watched);
	if (attempt->check.is_first)
		introduce(sampler, &watched);

	int64_t unseen = mx_aliasing_owe(reader->shared->aliasing, &attempt->check, attempt->gap);

	if (unseen)
		attempt->sample =
			make_gap(sampler, watched.pid, watched.tid, MX_GAP_UNSAFE, unseen);
}

/* Ticks may be in step with the program, so one has a say only if it agrees with the spot check. */
static void refine_check(TickSampler *sampler, const MxWatchedThread *watched, MxMode mode,
			 uint64_t place, Attempt *attempt)
{
	if (!attempt->sample || attempt->sample->event.tid != watched->tid ||
	    place != place_of(attempt->sample))
		return;
	if (mode == MX_MODE_KERNEL)
		attempt->sample->snapshot.gap = MX_GAP_KERNEL;

	MxReaderSample *sample =
		mode == MX_MODE_USER ? stop_and_read(sampler, watched, attempt->gap) : NULL;

	if (!place_of(sample)) {
		g_clear_pointer(&sample, mx_reader_sample_free);
		return;
	}
	*plain_place(sampler, place) = sample->snapshot.heap->in_interpreter ? place : 0;
	mx_reader_sample_free(attempt->sample);
	attempt->sample = sample;
}

/* Returns the fingerprint of the thread that the tick has met, unless that has heap frames. */
static MxFingerprint sample_tick(TickSampler *sampler, Attempt *attempt, const MxTickMode *found)
{
	MxCpuReader *reader = sampler->reader;
	g_auto(MxWatchedThread) watched = { 0 };

	if (!mx_reader_find_watched(reader, reader->woken - mx_tick_period(sampler->tick) / 8,
				    &watched) ||
	    !begin_hold(sampler, &watched))
		return (MxFingerprint){ 0 };
	attempt->found = true;

	g_autoptr(MxReaderSample) now =
		mx_hold_read_heap(&sampler->held, &watched, reader, MX_GAP_UNSAFE, 0);

	if (now) {
		refine_check(sampler, &watched, found->mode, place_of(now), attempt);
		return (MxFingerprint){ 0 };
	}

	/* That part of its time is the spot checks'. */
	if (is_in_user_mode(&watched))
		return (MxFingerprint){ 0 };

	MxFingerprint fingerprint = take_fingerprint(sampler, &watched);
	int64_t weight =
		(int64_t)((double)attempt->weight * found->odds / MAX(sampler->yield, LEAST_YIELD));
	MxReaderSample *sample;

	if (found->mode == MX_MODE_UNKNOWN ||
	    !(weight = mx_aliasing_weigh(reader->shared->aliasing, &fingerprint, weight)))
		return fingerprint;
	if (found->mode == MX_MODE_USER)
		sample = stop_and_read(sampler, &watched, weight);
	else
		sample = make_gap(sampler, watched.pid, watched.tid, MX_GAP_KERNEL, weight);
	if (sample)
		mx_reader_report(reader, sample);
	return fingerprint;
}

static bool needs_no_stop(TickSampler *sampler, const MxReaderSample *check)
{
	return place_of(check) && *plain_place(sampler, place_of(check)) == place_of(check) &&
	       g_rand_int_range(sampler->reader->random, 0, PLAIN_RETRY);
}

static void meet_tick(TickSampler *sampler, Attempt *attempt, int64_t deadline)
{
	MxTickMode found = { MX_MODE_UNKNOWN, 1 };
	MxTickResult result = mx_tick_await(sampler->tick, deadline, &found);

	if (result != MX_TICK_MET)
		found.mode = MX_MODE_UNKNOWN;
	if (result >= MX_TICK_UNPROVEN || (result == MX_TICK_MISSED && attempt->found))
		sampler->yield += ((result == MX_TICK_MET) - sampler->yield) / YIELD_MEMORY;

	MxFingerprint tick = result >= MX_TICK_UNPROVEN ? sample_tick(sampler, attempt, &found)
							: (MxFingerprint){ 0 };

	if (result == MX_TICK_MISSED || attempt->is_late)
		return;

	unsigned missed =
		mx_aliasing_compare(sampler->reader->shared->aliasing, &attempt->check, &tick);
	const MxFingerprint *who = attempt->check.tid ? &attempt->check : &tick;

	/* What the ticks have said of the thread so far is wrong by this much. */
	if (missed)
		mx_reader_report(sampler->reader,
				 make_gap(sampler, who->pid, who->tid, MX_GAP_UNSAFE,
					  missed * attempt->weight));
}

/* Without heap frames there is no use for more than a spot check between two ticks. */
static int64_t plan_check(const TickSampler *sampler, int64_t last, int64_t *gap)
{
	MxCpuReader *reader = sampler->reader;
	int64_t now = mx_clock_now(), period = mx_tick_period(sampler->tick);

	if (!reader->serves_heap && reader->shared->interval < 2 * period) {
		*gap = MAX(reader->shared->interval, period);
		return mx_tick_after(sampler->tick,
				     now + g_rand_int_range(reader->random, 0,
							    (int)(*gap - period + 1))) +
		       g_rand_int_range(reader->random, 0, (int)period);
	}
	*gap = MAX(mx_reader_draw_gap(reader), period / 8);
	return MAX(last, now - *gap / 2) + *gap;
}

static void take_samples(TickSampler *sampler)
{
	MxCpuReader *reader = sampler->reader;
	int64_t gap = mx_reader_draw_gap(reader), time = mx_clock_now() + gap;

	while (!reader->must_exit && mx_reader_sleep(reader, time, 0) != MX_WOKEN_TO_REST) {
		Attempt attempt = { .gap = gap, .weight = MAX(gap, mx_tick_period(sampler->tick)) };

		spot_check(sampler, time, &attempt);
		attempt.is_late |= reader->lateness > mx_tick_period(sampler->tick) / LATE_PARTS;
		time = plan_check(sampler, time, &gap);
		if (!reader->must_exit && !needs_no_stop(sampler, attempt.sample))
			meet_tick(sampler, &attempt, time);
		mx_reader_count_cost(reader, attempt.found, place_of(attempt.sample), 0);
		if (attempt.sample)
			mx_reader_report(reader, attempt.sample);
	}
}

void mx_sample_without_perf(MxCpuReader *reader)
{
	TickSampler sampler = { reader, mx_tick_new(reader), .held = MX_HELD_INIT, .yield = 0.8 };

	take_samples(&sampler);
	mx_held_clear(&sampler.held);
	mx_stack_copy_clear(&sampler.stack);
	g_free(sampler.tick);
}
