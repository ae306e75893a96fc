#include "collect/capture/readers/ptrace.h"

#include <errno.h>

#include "collect/capture/readers/hold.h"
#include "collect/capture/readers/stops.h"
#include "collect/capture/readers/tick.h"
#include "collect/system/clock.h"

/* A thread that is exiting refuses too. */
#define REFUSALS 3
#define PLAIN_PLACES 256
/* At a place where a stop has found only the interpreter, one in so many is made all the same. */
#define PLAIN_RETRY 16

typedef struct {
	MxReader *reader;
	MxTick *tick;
	MxHeld held;
	MxStackCopy stack;
	uint64_t plain_places[PLAIN_PLACES];
	pid_t refuser;
	unsigned refusals;
} Sampler;

static void note_refusal(Sampler *sampler, pid_t pid)
{
	sampler->refusals = pid == sampler->refuser ? sampler->refusals + 1 : 1;
	sampler->refuser = pid;
	if (sampler->refusals != REFUSALS)
		return;

	MxHit *refusal = mx_hit_new(pid, pid, mx_clock_now(), 0);

	refusal->event.kind = MX_EVENT_REFUSED;
	refusal->event.snapshot = NULL;
	mx_reader_report(sampler->reader, refusal);
}

/* The hold has begun, and the thread has not run since a tick found it in user mode. */
static MxHit *stop_and_read(Sampler *sampler, const MxSubject *subject, int64_t weight)
{
	MxReaderShared *shared = sampler->reader->shared;
	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, 0, weight);
	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =
		g_rw_lock_reader_locker_new(&shared->stops);
	bool is_ready;
	MxStop stop;

	mx_stack_bounds_find(&sampler->held.bounds, subject->pid, subject->tid);
	if (!shared->may_stop ||
	    !mx_hold_is_unbroken(&sampler->held, subject, sampler->reader->cpu, hit, &is_ready) ||
	    !is_ready || !mx_tick_is_fresh(sampler->tick))
		return NULL;
	if (!mx_stop_begin(&stop, subject->pid, subject->tid)) {
		if (errno == EPERM)
			note_refusal(sampler, subject->pid);
		return NULL;
	}
	hit->event.time = mx_clock_now();
	mx_stopped_describe(&stop.registers, &hit->snapshot);
	mx_hold_read(&sampler->held, subject, &sampler->stack, hit);
	mx_stop_end(&stop, subject->pid);
	if (subject->pid == sampler->refuser)
		sampler->refusals = 0;
	return g_steal_pointer(&hit);
}

static uint64_t *plain_place(Sampler *sampler, uint64_t place)
{
	return &sampler->plain_places[place / MX_WORD % PLAIN_PLACES];
}

static uint64_t place_of(const MxHit *hit)
{
	return hit && hit->snapshot.heap ? hit->snapshot.heap->place : 0;
}

static MxHit *report_kernel_time(Sampler *sampler, const MxSubject *subject, int64_t weight)
{
	MxHit *hit = mx_hit_new(subject->pid, subject->tid, sampler->reader->woken, weight);

	hit->snapshot.gap = MX_GAP_KERNEL;
	hit->event.thread_time = sampler->held.schedule.time;
	return hit;
}

/* Ticks may be in step with the program, so one has a say only if it agrees with the @look. */
static MxHit *refine_look(Sampler *sampler, const MxSubject *subject, MxMode mode, MxHit *look,
			  MxHit *now)
{
	if (!look || look->event.tid != subject->tid || place_of(now) != place_of(look))
		return NULL;
	if (mode == MX_MODE_KERNEL) {
		look->snapshot.gap = MX_GAP_KERNEL;
		return NULL;
	}

	MxHit *hit = stop_and_read(sampler, subject, look->event.weight);

	if (place_of(hit))
		*plain_place(sampler, place_of(hit)) =
			hit->snapshot.heap->in_interpreter ? place_of(hit) : 0;
	return hit;
}

/* Returns the sample that this tick gives, if any. It may take the place of *@look. */
static MxHit *sample_tick(Sampler *sampler, MxHit **look, int64_t weight)
{
	MxReader *reader = sampler->reader;
	g_auto(MxSubject) subject = { 0 };
	double odds;

	if (!mx_reader_find_subject(reader, reader->woken - mx_tick_period(sampler->tick) / 8,
				    &subject) ||
	    !mx_hold_begin(&sampler->held, &subject))
		return NULL;

	MxMode mode = mx_tick_mode(sampler->tick, subject.pid, &odds);

	if (mode == MX_MODE_UNKNOWN)
		return NULL;

	g_autoptr(MxHit) now = mx_hold_read_heap(&sampler->held, &subject, reader, MX_GAP_UNSAFE, 0);

	if (now) {
		MxHit *hit = refine_look(sampler, &subject, mode, *look, now);

		if (hit)
			g_clear_pointer(look, mx_hit_free);
		return hit;
	}
	weight = (int64_t)((double)weight * odds);
	return mode == MX_MODE_USER ? stop_and_read(sampler, &subject, weight)
				    : report_kernel_time(sampler, &subject, weight);
}

static MxHit *take_look(Sampler *sampler, int64_t time, int64_t weight)
{
	g_auto(MxSubject) subject = { 0 };

	if (!mx_reader_find_subject(sampler->reader, time, &subject))
		return NULL;
	mx_tick_watch(sampler->tick, subject.pid);
	return mx_hold_read_heap(&sampler->held, &subject, sampler->reader, MX_GAP_UNSAFE, weight);
}

static bool needs_no_stop(Sampler *sampler, const MxHit *look)
{
	return look && *plain_place(sampler, place_of(look)) == place_of(look) &&
	       g_rand_int_range(sampler->reader->random, 0, PLAIN_RETRY);
}

static void take_samples(Sampler *sampler)
{
	MxReader *reader = sampler->reader;
	int64_t gap = mx_reader_draw_gap(reader), time = mx_clock_now() + gap;

	while (mx_reader_sleep(reader, time, 0) != MX_WOKEN_TO_REST) {
		int64_t start = mx_clock_read(CLOCK_THREAD_CPUTIME_ID);
		int64_t weight = MAX(gap, mx_tick_period(sampler->tick));
		MxHit *look = take_look(sampler, time, gap), *hit = NULL;

		gap = mx_reader_draw_gap(reader);
		time = MAX(time, mx_clock_now() - gap / 2) + gap;
		if (!needs_no_stop(sampler, look) && mx_tick_await(sampler->tick, time))
			hit = sample_tick(sampler, &look, weight);
		if (look || hit)
			mx_reader_add_cost(reader, mx_clock_read(CLOCK_THREAD_CPUTIME_ID) - start);
		if (look)
			mx_reader_report(reader, look);
		if (hit)
			mx_reader_report(reader, hit);
	}
}

void mx_ptrace_run(MxReader *reader)
{
	Sampler sampler = { reader, mx_tick_new(reader), .held = MX_HELD_INIT };

	take_samples(&sampler);
	mx_held_clear(&sampler.held);
	mx_stack_copy_clear(&sampler.stack);
	mx_tick_free(sampler.tick);
}
