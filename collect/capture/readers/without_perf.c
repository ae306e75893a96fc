#include "collect/capture/readers/without_perf.h"

#include <errno.h>

#include "collect/capture/readers/hold.h"
#include "collect/capture/readers/stops.h"
#include "collect/capture/readers/tick.h"
#include "collect/memory/memory.h"
#include "collect/system/clock.h"

/* A thread that is exiting refuses too. */
#define REFUSALS 3
/* As a part of a tick, how late a look may be. */
#define LATE_PARTS 16
#define YIELD_MEMORY 32
#define LEAST_YIELD 0.25
#define PLAIN_PLACES 256
/* At a place where a stop has found only the interpreter, one in so many is made all the same. */
#define PLAIN_RETRY 16

typedef struct {
	MxReader *reader;
	MxTick *tick;
	MxHeld held;
	MxStackCopy stack;
	uint64_t plain_places[PLAIN_PLACES];
	double yield; /* the part of the ticks that are of use */
	pid_t refuser;
	unsigned refusals;
} Sampler;

/* A look at a random instant, and the tick that follows it. */
typedef struct {
	int64_t gap, weight; /* of a look, and of a tick */
	bool found;          /* either has found a subject */
	bool is_late;        /* the look may have missed its thread */
	MxPrint look;        /* of a thread without heap frames */
	MxHit *hit;          /* that the look has given */
} Draw;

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

static bool begin_hold(Sampler *sampler, const MxSubject *subject)
{
	const MxPrevious *previous = mx_reader_previous(sampler->reader);

	return previous->is_ready &&
	       mx_hold_begin(&sampler->held, sampler->reader, subject, previous->left);
}

/* The hold has begun, and the thread stands where a stop cuts no call short. */
static MxHit *stop_and_read(Sampler *sampler, const MxSubject *subject, int64_t weight)
{
	MxReaderShared *shared = sampler->reader->shared;
	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, 0, weight);
	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =
		g_rw_lock_reader_locker_new(&shared->stops);
	MxStop stop;

	mx_stack_bounds_find(&sampler->held.bounds, subject->pid, subject->tid);
	if (!shared->may_stop ||
	    !mx_hold_is_unbroken(&sampler->held, sampler->reader, subject, hit) ||
	    !mx_reader_has_kept_cpu(sampler->reader))
		return NULL;
	if (!mx_stop_prepare(subject->tid)) {
		if (errno == EPERM)
			note_refusal(sampler, subject->pid);
		return NULL;
	}
	sampler->reader->must_exit =
		!mx_hold_still_stands(&sampler->held, sampler->reader, subject);
	if (sampler->reader->must_exit || !mx_stop_begin(&stop, subject->pid, subject->tid))
		return NULL;
	hit->event.time = mx_clock_now();
	if (sampler->reader->sleep == MX_SLEEP_INTERRUPT && mx_stopped_is_in_call(&stop.registers))
		mx_tick_note_error(sampler->tick);
	hit->snapshot.thread_pointer =
		mx_stopped_describe(&stop.registers, &hit->snapshot.registers);
	mx_hold_read(&sampler->held, subject, &sampler->stack, hit);
	mx_stop_end(&stop, subject->pid);
	mx_hit_own_stacks(hit);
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

static MxHit *make_gap(const Sampler *sampler, pid_t pid, pid_t tid, MxGap gap, int64_t weight)
{
	MxHit *hit = mx_hit_new(pid, tid, sampler->reader->woken, weight);

	hit->snapshot.gap = gap;
	return hit;
}

static MxPrint take_print(Sampler *sampler, const MxSubject *subject)
{
	mx_stack_bounds_find(&sampler->held.bounds, subject->pid, subject->tid);
	return mx_beats_take_print(sampler->reader->shared->beats, subject->pid, subject->tid,
				   &sampler->held.bounds);
}

static bool is_in_user_mode(const MxSubject *subject)
{
	MxMemory memory = mx_memory_of_process(subject->tid);
	int32_t state;

	return subject->user_mode.address &&
	       mx_memory_read(&memory, subject->user_mode.address, &state, sizeof(state)) &&
	       state == subject->user_mode.value &&
	       mx_memory_word(&memory, subject->user_mode.owner_address) ==
		       subject->user_mode.owner;
}

/* A thread that no tick meets would never be known to its runtime's walker. */
static void introduce(Sampler *sampler, const MxSubject *subject)
{
	MxHit *hit = make_gap(sampler, subject->pid, subject->tid, MX_GAP_UNSAFE, 1);

	hit->snapshot.thread_pointer = sampler->held.bounds.thread_pointer;
	mx_reader_report(sampler->reader, hit);
}

static void take_look(Sampler *sampler, int64_t time, Draw *draw)
{
	MxReader *reader = sampler->reader;
	g_auto(MxSubject) subject = { 0 };

	if (!mx_reader_look(reader, time, &subject, &draw->gap)) {
		draw->is_late = subject.tid;
		return;
	}
	draw->found = true;
	mx_tick_watch(sampler->tick, subject.pid);
	draw->hit = mx_hold_read_heap(&sampler->held, &subject, reader, MX_GAP_UNSAFE, draw->gap);
	if (draw->hit || !begin_hold(sampler, &subject))
		return;
	if (is_in_user_mode(&subject)) {
		draw->hit = stop_and_read(sampler, &subject, draw->gap);
		return;
	}
	draw->look = take_print(sampler, &subject);
	if (draw->look.is_first)
		introduce(sampler, &subject);

	int64_t unseen = mx_beats_owe(reader->shared->beats, &draw->look, draw->gap);

	if (unseen)
		draw->hit = make_gap(sampler, subject.pid, subject.tid, MX_GAP_UNSAFE, unseen);
}

/* Ticks may be in step with the program, so one has a say only if it agrees with the look. */
static void refine_look(Sampler *sampler, const MxSubject *subject, MxMode mode, uint64_t place,
			Draw *draw)
{
	if (!draw->hit || draw->hit->event.tid != subject->tid || place != place_of(draw->hit))
		return;
	if (mode == MX_MODE_KERNEL)
		draw->hit->snapshot.gap = MX_GAP_KERNEL;

	MxHit *hit = mode == MX_MODE_USER ? stop_and_read(sampler, subject, draw->gap) : NULL;

	if (!place_of(hit)) {
		g_clear_pointer(&hit, mx_hit_free);
		return;
	}
	*plain_place(sampler, place) = hit->snapshot.heap->in_interpreter ? place : 0;
	mx_hit_free(draw->hit);
	draw->hit = hit;
}

/* Returns the print of the thread that the tick has met, unless that has heap frames. */
static MxPrint sample_tick(Sampler *sampler, Draw *draw, const MxTickMeeting *meeting)
{
	MxReader *reader = sampler->reader;
	g_auto(MxSubject) subject = { 0 };

	if (!mx_reader_find_subject(reader, reader->woken - mx_tick_period(sampler->tick) / 8,
				    &subject) ||
	    !begin_hold(sampler, &subject))
		return (MxPrint){ 0 };
	draw->found = true;

	g_autoptr(MxHit) now =
		mx_hold_read_heap(&sampler->held, &subject, reader, MX_GAP_UNSAFE, 0);

	if (now) {
		refine_look(sampler, &subject, meeting->mode, place_of(now), draw);
		return (MxPrint){ 0 };
	}

	/* That part of its time is the looks'. */
	if (is_in_user_mode(&subject))
		return (MxPrint){ 0 };

	MxPrint print = take_print(sampler, &subject);
	int64_t weight =
		(int64_t)((double)draw->weight * meeting->odds / MAX(sampler->yield, LEAST_YIELD));
	MxHit *hit;

	if (meeting->mode == MX_MODE_UNKNOWN ||
	    !(weight = mx_beats_weigh(reader->shared->beats, &print, weight)))
		return print;
	if (meeting->mode == MX_MODE_USER)
		hit = stop_and_read(sampler, &subject, weight);
	else
		hit = make_gap(sampler, subject.pid, subject.tid, MX_GAP_KERNEL, weight);
	if (hit)
		mx_reader_report(reader, hit);
	return print;
}

static bool needs_no_stop(Sampler *sampler, const MxHit *look)
{
	return place_of(look) && *plain_place(sampler, place_of(look)) == place_of(look) &&
	       g_rand_int_range(sampler->reader->random, 0, PLAIN_RETRY);
}

static void meet_tick(Sampler *sampler, Draw *draw, int64_t deadline)
{
	MxTickMeeting meeting = { MX_MODE_UNKNOWN, 1 };
	MxTickResult result = mx_tick_await(sampler->tick, deadline, &meeting);

	if (result != MX_TICK_MET)
		meeting.mode = MX_MODE_UNKNOWN;
	if (result >= MX_TICK_UNPROVEN || (result == MX_TICK_MISSED && draw->found))
		sampler->yield += ((result == MX_TICK_MET) - sampler->yield) / YIELD_MEMORY;

	MxPrint tick =
		result >= MX_TICK_UNPROVEN ? sample_tick(sampler, draw, &meeting) : (MxPrint){ 0 };

	if (result == MX_TICK_MISSED || draw->is_late)
		return;

	unsigned missed = mx_beats_compare(sampler->reader->shared->beats, &draw->look, &tick);
	const MxPrint *who = draw->look.tid ? &draw->look : &tick;

	/* What the ticks have said of the thread so far is wrong by this much. */
	if (missed)
		mx_reader_report(sampler->reader, make_gap(sampler, who->pid, who->tid,
							   MX_GAP_UNSAFE, missed * draw->weight));
}

/* Without heap frames there is no use for more than a look between two ticks. */
static int64_t plan_look(const Sampler *sampler, int64_t last, int64_t *gap)
{
	MxReader *reader = sampler->reader;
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

static void take_samples(Sampler *sampler)
{
	MxReader *reader = sampler->reader;
	int64_t gap = mx_reader_draw_gap(reader), time = mx_clock_now() + gap;

	while (!reader->must_exit && mx_reader_sleep(reader, time, 0) != MX_WOKEN_TO_REST) {
		Draw draw = { .gap = gap, .weight = MAX(gap, mx_tick_period(sampler->tick)) };

		take_look(sampler, time, &draw);
		draw.is_late |= reader->lateness > mx_tick_period(sampler->tick) / LATE_PARTS;
		time = plan_look(sampler, time, &gap);
		if (!reader->must_exit && !needs_no_stop(sampler, draw.hit))
			meet_tick(sampler, &draw, time);
		mx_reader_count_cost(reader, draw.found, place_of(draw.hit), 0);
		if (draw.hit)
			mx_reader_report(reader, draw.hit);
	}
}

void mx_ptrace_run(MxReader *reader)
{
	Sampler sampler = { reader, mx_tick_new(reader), .held = MX_HELD_INIT, .yield = 0.8 };

	take_samples(&sampler);
	mx_held_clear(&sampler.held);
	mx_stack_copy_clear(&sampler.stack);
	mx_tick_free(sampler.tick);
}
