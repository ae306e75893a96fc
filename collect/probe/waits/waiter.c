#include "collect/probe/waits/waiter.h"

#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "common/base/file.h"
#include "common/base/units.h"

/* A longer wait that was missed is not like the short ones that were found. */
#define LONGEST_POOLED (50 * MX_MILLISECOND)
#define SWITCH_TIME (30 * MX_MICROSECOND)
#define LONGEST_OVERLAP (100.0 * MX_MICROSECOND)
#define LONGEST_HOLD MX_MILLISECOND
#define PATIENCE (300 * MX_MILLISECOND)
/* On average a short wait stands for as much as it claims. Far more would be that of others. */
#define MAX_CLAIM_FACTOR 2.0

typedef struct {
	MxWaitPlace place;
	int64_t first, last; /* times */
	int64_t weight;
	int64_t claim; /* on the pool */
	double wakes;
} WaitTally;

static pid_t pid_of(const MxWaiter *waiter)
{
	return (pid_t)waiter->thread->process->info.pid;
}

static MxProcSchedule read_schedule(const MxWaiter *waiter)
{
	mx_autofd int fd = -1;
	MxProcSchedule schedule = { 0 };

	mx_proc_schedule(pid_of(waiter), (pid_t)waiter->thread->record.tid, &fd, &schedule);
	return schedule;
}

static int64_t time_since(const MxWaiter *waiter, int64_t time)
{
	return mx_clock_now() - waiter->thread->process->recording->round.origin - time;
}

MxWaiter *mx_waiter_new(MxLiveThread *thread, unsigned first_event, int64_t time)
{
	MxWaiter *waiter = g_new(MxWaiter, 1);

	*waiter = (MxWaiter){ .thread = mx_thread_ref(thread),
			      .first_event = first_event,
			      .tallies = g_array_new(FALSE, FALSE, sizeof(WaitTally)) };
	mx_waiter_restart(waiter, time);
	return waiter;
}

void mx_waiter_free(MxWaiter *waiter)
{
	g_array_unref(waiter->tallies);
	mx_thread_unref(waiter->thread);
	g_free(waiter);
}

static void enter(MxWaiter *waiter, MxThreadState state, int64_t time)
{
	waiter->state = state;
	waiter->since = waiter->accounted_until = time;
	waiter->caught = waiter->is_guess = false;
	waiter->preempted_at = 0;
}

void mx_waiter_restart(MxWaiter *waiter, int64_t time)
{
	MxProcSchedule schedule = read_schedule(waiter);

	enter(waiter, MX_THREAD_BLOCKED, time);
	waiter->is_guess = true;
	waiter->delay = schedule.delay;
	/* It may have run ever since. */
	waiter->clock = schedule.time - time_since(waiter, time);
}

static WaitTally *tally_at(const MxWaiter *waiter, guint index)
{
	return &g_array_index(waiter->tallies, WaitTally, index);
}

/* A sum of waits has one time, which might be in another span than they were. */
static WaitTally *find_tally(MxWaiter *waiter, MxWaitPlace place, int64_t time)
{
	bool may_sum = !waiter->thread->process->recording->has_spans;

	for (guint i = waiter->tallies->len; may_sum && i-- > 0;)
		if (!memcmp(&tally_at(waiter, i)->place, &place, sizeof(place)))
			return tally_at(waiter, i);
	g_array_append_vals(waiter->tallies, &(WaitTally){ place, .first = time, .last = time }, 1);
	return tally_at(waiter, waiter->tallies->len - 1);
}

static MxWaitPlace unseen_place(const MxWaiter *waiter, MxWaitCause cause)
{
	return (MxWaitPlace){
		mx_stacks_unsampled(waiter->thread->process->stacks, MX_UNSAMPLED_UNKNOWN), 0, cause
	};
}

/* One that has lost its CPU is much where its last sample was. */
static MxWaitPlace preempted_place(const MxWaiter *waiter)
{
	if (!waiter->thread->last_stack)
		return unseen_place(waiter, MX_WAIT_CPU);
	return (MxWaitPlace){ waiter->thread->last_stack, 0, MX_WAIT_CPU };
}

static MxWaitPlace place_of(const MxWaiter *waiter)
{
	if (waiter->caught)
		return waiter->place;
	return waiter->state == MX_THREAD_BLOCKED ? unseen_place(waiter, MX_WAIT_OTHER)
						  : preempted_place(waiter);
}

static WaitTally *add_wait(MxWaiter *waiter, int64_t time)
{
	WaitTally *tally = find_tally(waiter, place_of(waiter), waiter->accounted_until);
	int64_t length = MAX(time - waiter->accounted_until, 0);

	tally->weight += length;
	tally->last = waiter->accounted_until += length;
	if (waiter->state == MX_THREAD_RUNNABLE)
		waiter->delay += length;
	return tally;
}

static void add_running(MxWaiter *waiter, int64_t time)
{
	if (waiter->state != MX_THREAD_RUNNING || time <= waiter->accounted_until)
		return;
	waiter->clock += time - waiter->accounted_until;
	waiter->accounted_until = time;
	waiter->has_run = true;
}

static void end_block(MxWaiter *waiter, int64_t time)
{
	int64_t length = time - waiter->since;

	waiter->caught &= time >= waiter->caught_at;
	if (!waiter->caught && waiter->since < waiter->held_at && waiter->held_at < time)
		mx_waiter_catch(waiter, (MxWaitPlace[]){ preempted_place(waiter) }, time, 0);
	if (!waiter->caught && length < LONGEST_POOLED) {
		waiter->pool_since = waiter->pool ? waiter->pool_since : time;
		waiter->pool += MAX(time - waiter->accounted_until, 0);
		waiter->pool_wakes++;
		return;
	}

	WaitTally *tally = add_wait(waiter, time);

	tally->wakes++;
	if (waiter->caught && length < waiter->gap)
		tally->claim += waiter->gap - length;
}

static void record_state(const MxWaiter *waiter, MxSwitchRecord record)
{
	mx_thread_append(waiter->thread, MX_RECORD_SWITCH, &record);
}

static void confirm_guess(MxWaiter *waiter)
{
	if (waiter->is_guess)
		record_state(waiter, (MxSwitchRecord){ waiter->since, waiter->state, -1, 0 });
	waiter->is_guess = false;
}

void mx_waiter_begin(MxWaiter *waiter, pid_t creator, int64_t time)
{
	enter(waiter, MX_THREAD_RUNNABLE, time);
	waiter->delay = waiter->clock = 0;
	record_state(waiter, (MxSwitchRecord){ time, MX_THREAD_RUNNABLE, -1, creator });
}

void mx_waiter_switch(MxWaiter *waiter, MxThreadState state, int64_t time, int cpu)
{
	if (waiter->is_guess && state != MX_THREAD_RUNNING)
		waiter->state = MX_THREAD_RUNNING;
	if (time > waiter->since)
		confirm_guess(waiter);
	add_running(waiter, time);
	if (waiter->state == MX_THREAD_RUNNABLE)
		add_wait(waiter, time);
	else if (waiter->state == MX_THREAD_BLOCKED && time > waiter->since)
		end_block(waiter, time);
	enter(waiter, state, time);
	record_state(waiter, (MxSwitchRecord){ time, state, cpu, 0 });
}

/* The kernel counts the reader's time as a delay too. */
static void admit_preemption(MxWaiter *waiter)
{
	waiter->delay += waiter->excused;
	waiter->clock -= waiter->excused;
	mx_waiter_switch(waiter, MX_THREAD_RUNNABLE, waiter->preempted_at + waiter->excused,
			 waiter->preempted_on);
}

void mx_waiter_take_switch(MxWaiter *waiter, MxThreadState state, int64_t time, int cpu)
{
	int64_t length = time - waiter->preempted_at;

	if (waiter->preempted_at && waiter->excused && cpu == waiter->preempted_on &&
	    length <= 2 * waiter->excused + SWITCH_TIME) {
		waiter->delay += length;
		waiter->clock -= length;
		waiter->preempted_at = 0;
		return;
	}
	waiter->excused = MIN(waiter->excused, length);
	if (waiter->preempted_at)
		admit_preemption(waiter);
	if (state == MX_THREAD_RUNNABLE && waiter->state == MX_THREAD_RUNNING && time) {
		waiter->preempted_at = time;
		waiter->preempted_on = cpu;
		waiter->excused = 0;
	} else {
		mx_waiter_switch(waiter, state, time, cpu);
	}
}

/* Its wait for a CPU is accounted for from the kernel's count, as where no wakeups are told. */
void mx_waiter_wake(MxWaiter *waiter, pid_t waker, int64_t time)
{
	if (waiter->state != MX_THREAD_BLOCKED)
		return;
	confirm_guess(waiter);
	record_state(waiter, (MxSwitchRecord){ time, MX_THREAD_RUNNABLE, -1, waker });
}

void mx_waiter_catch(MxWaiter *waiter, const MxWaitPlace *place, int64_t time, int64_t gap)
{
	waiter->caught = true;
	waiter->place = *place;
	waiter->caught_at = time;
	waiter->gap = gap;
}

static double count_wakes(const MxWaiter *waiter)
{
	double wakes = 0;

	for (guint i = 0; i < waiter->tallies->len; i++)
		wakes += tally_at(waiter, i)->wakes;
	return wakes;
}

static void take_from_pool(MxWaiter *waiter, WaitTally *tally, int64_t amount)
{
	double wakes = waiter->pool_wakes * (double)amount / (double)MAX(waiter->pool, 1);

	tally->weight += amount;
	tally->wakes += wakes;
	waiter->pool -= amount;
	waiter->pool_wakes -= wakes;
}

static void share_pool(MxWaiter *waiter, int64_t time, bool in_full)
{
	int64_t claims = 0;

	for (guint i = 0; i < waiter->tallies->len; i++)
		claims += tally_at(waiter, i)->claim;

	double share = MIN((double)waiter->pool / (double)MAX(claims, 1), MAX_CLAIM_FACTOR);

	for (guint i = 0; i < waiter->tallies->len; i++)
		take_from_pool(waiter, tally_at(waiter, i),
			       (int64_t)(share * (double)tally_at(waiter, i)->claim));
	if (share < MAX_CLAIM_FACTOR)
		waiter->pool_since = time;
	if (waiter->pool > 0 && (in_full || time - waiter->pool_since >= PATIENCE))
		take_from_pool(
			waiter,
			find_tally(waiter, unseen_place(waiter, MX_WAIT_OTHER), waiter->pool_since),
			waiter->pool);
}

/* A switch comes when a thread gets a CPU, not when it is woken. The kernel adds up the difference.
 */
static void split_off_delays(MxWaiter *waiter, MxProcSchedule schedule)
{
	guint count = waiter->tallies->len;
	double wakes = count_wakes(waiter);

	if (wakes <= 0)
		return;

	double each = (double)(schedule.delay - waiter->delay) / (wakes + waiter->pool_wakes);

	for (guint i = 0; i < count && each > 0; i++) {
		WaitTally tally = *tally_at(waiter, i);
		int64_t delay = MIN(tally.weight, (int64_t)(each * tally.wakes));

		tally_at(waiter, i)->weight -= delay;
		find_tally(waiter, (MxWaitPlace){ tally.place.stack, 0, MX_WAIT_CPU }, tally.last)
			->weight += delay;
		waiter->delay += delay;
	}
}

/* The CPU clock starts when a thread is woken, and the record of its switch comes later. */
static void take_back(MxWaiter *waiter, int64_t overlap)
{
	double wakes = waiter->pool_wakes + count_wakes(waiter);
	double each = MIN((double)overlap / MAX(wakes, 1), LONGEST_OVERLAP);
	int64_t part = MIN(waiter->pool, (int64_t)(each * waiter->pool_wakes));

	waiter->pool -= part;
	waiter->clock += part;
	for (guint i = 0; i < waiter->tallies->len; i++) {
		WaitTally *tally = tally_at(waiter, i);

		part = MIN(tally->weight, (int64_t)(each * tally->wakes));
		tally->weight -= part;
		waiter->clock += part;
	}
}

/* Makes waits and CPU time add up to the thread's life. What is missing the hypervisor has had. */
static void fit_to_clock(MxWaiter *waiter, int64_t time, MxProcSchedule schedule)
{
	int64_t used = waiter->has_run ? schedule.time : 0;
	int64_t stolen = waiter->clock - used - waiter->thread->process->recording->clock_lag;
	int64_t overlap = used - waiter->clock - time_since(waiter, time);

	waiter->has_run = false;
	if (used && stolen > 0) {
		find_tally(waiter, preempted_place(waiter), waiter->accounted_until)->weight +=
			stolen;
		waiter->clock -= stolen;
	} else if (used && overlap > 0) {
		take_back(waiter, overlap);
	}
}

void mx_waiter_flush(MxWaiter *waiter, int64_t time, bool in_full)
{
	if (waiter->preempted_at && time - waiter->preempted_at > waiter->excused + LONGEST_HOLD)
		admit_preemption(waiter);
	if (waiter->state == MX_THREAD_RUNNABLE ||
	    (waiter->state == MX_THREAD_BLOCKED &&
	     (waiter->caught || in_full || time - waiter->since > PATIENCE))) {
		confirm_guess(waiter);
		add_wait(waiter, time);
	}
	add_running(waiter, waiter->preempted_at ?: time);

	/* Most threads wait through most flushes, and the kernel has nothing new on them. */
	MxProcSchedule schedule = waiter->has_run || waiter->pool > 0 || count_wakes(waiter) > 0
					  ? read_schedule(waiter)
					  : (MxProcSchedule){ 0 };

	fit_to_clock(waiter, time, schedule);
	share_pool(waiter, time, in_full);
	split_off_delays(waiter, schedule);
	for (guint i = 0; i < waiter->tallies->len; i++) {
		const WaitTally *tally = tally_at(waiter, i);

		if (tally->weight > 0)
			mx_thread_append(waiter->thread, MX_RECORD_SAMPLE,
					 &(MxSampleRecord){
						 .time = (tally->first + tally->last) / 2,
						 .stack = tally->place.stack,
						 .weight = tally->weight,
						 .cpu = -1,
						 .event = waiter->first_event + tally->place.cause,
						 .label = tally->place.label });
	}
	g_array_set_size(waiter->tallies, 0);
}
