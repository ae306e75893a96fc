#include "collect/capture/readers/hold.h"

#include "collect/capture/stack/goroutine.h"
#include "collect/system/clock.h"
#include "common/base/file.h"

#define MAX_ASKINGS 4
#define QUICK_ASKING (8 * MX_MICROSECOND)

void mx_held_clear(MxHeld *held)
{
	mx_close(&held->schedule_file);
	mx_close(&held->stat_file);
	*held = MX_HELD_INIT;
}

bool mx_hold_begin(MxHeld *held, const MxReader *reader, const MxSubject *subject, int64_t time)
{
	if (held->tid != subject->tid)
		mx_held_clear(held);
	if (held->execs != subject->execs)
		held->bounds.known = false;
	held->tid = subject->tid;
	held->execs = subject->execs;
	held->since = time;
	if (reader->switches ||
	    mx_proc_schedule(subject->pid, subject->tid, &held->schedule_file, &held->schedule))
		return true;
	mx_held_clear(held);
	return false;
}

static bool has_had_no_turn(MxHeld *held, const MxReader *reader, const MxSubject *subject,
			    int64_t until)
{
	MxProcSchedule schedule;

	if (reader->switches)
		return mx_switches_show_no_turn(reader->shared->switches, subject->tid, held->since,
						until);
	return mx_proc_schedule(subject->pid, subject->tid, &held->schedule_file, &schedule) &&
	       schedule.turns == held->schedule.turns && schedule.time == held->schedule.time;
}

/* The reader is most likely to lose its CPU as it comes back from the very call that asks. */
bool mx_hold_still_stands(MxHeld *held, const MxReader *reader, const MxSubject *subject)
{
	int64_t usual = QUICK_ASKING;

	for (int i = 0; i < MAX_ASKINGS; i++) {
		int64_t start = mx_clock_now();

		if (!has_had_no_turn(held, reader, subject, INT64_MAX))
			return false;

		int64_t length = mx_clock_now() - start;

		if (length < usual + usual / 4)
			return true;
		usual = MIN(length, MX_LONGEST_LATENCY);
	}
	return false;
}

bool mx_hold_is_unbroken(MxHeld *held, const MxReader *reader, const MxSubject *subject, MxHit *hit)
{
	MxProcStat stat;

	if (!reader->switches) {
		if (!mx_proc_stat_through(subject->pid, subject->tid, &held->stat_file, &stat) ||
		    stat.cpu != reader->cpu || stat.exiting)
			return false;
		hit->event.thread_time = held->schedule.time;
		g_strlcpy(hit->name, stat.name, sizeof(hit->name));
		hit->event.name = hit->name;
	}
	return has_had_no_turn(held, reader, subject,
			       hit->snapshot.heap ? hit->snapshot.heap->read_until : INT64_MAX);
}

void mx_hold_read(MxHeld *held, const MxSubject *subject, MxStackCopy *copy, MxHit *hit)
{
	MxSnapshot *snapshot = &hit->snapshot;

	mx_stack_bounds_find(&held->bounds, subject->pid, subject->tid);
	snapshot->thread_pointer = snapshot->thread_pointer ?: held->bounds.thread_pointer;
	if (!mx_copy_go_stacks(snapshot, subject->tid, subject->curg_address, subject->may_be_deep,
			       copy))
		mx_copy_stack(snapshot, subject->pid, subject->tid, held->bounds.stack_start,
			      subject->may_be_deep, copy);
	if (subject->heap)
		snapshot->heap = subject->heap->read(subject->heap, subject->tid, snapshot);
}

MxHit *mx_hold_read_heap(MxHeld *held, const MxSubject *subject, MxReader *reader, MxGap gap,
			 int64_t weight)
{
	const MxPrevious *previous = subject->heap ? mx_reader_previous(reader) : NULL;

	/* One that has blocked is not where its time went, unless that was in the same call. */
	if (!previous || previous->tid != subject->tid ||
	    !(previous->is_ready || gap == MX_GAP_KERNEL) ||
	    !mx_hold_begin(held, reader, subject, previous->left))
		return NULL;

	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, reader->woken, weight);

	hit->snapshot.gap = gap;
	mx_hold_read(held, subject, NULL, hit);
	return hit->snapshot.heap && hit->snapshot.heap->place &&
			       mx_hold_is_unbroken(held, reader, subject, hit)
		       ? g_steal_pointer(&hit)
		       : NULL;
}
