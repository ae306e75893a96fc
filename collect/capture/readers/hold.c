#include "collect/capture/readers/hold.h"

#include "common/base/file.h"

void mx_held_clear(MxHeld *held)
{
	mx_close(&held->schedule_file);
	mx_close(&held->stat_file);
	*held = MX_HELD_INIT;
}

bool mx_hold_begin(MxHeld *held, const MxSubject *subject)
{
	if (held->tid != subject->tid)
		mx_held_clear(held);
	if (held->execs != subject->execs)
		held->bounds.known = false;
	held->tid = subject->tid;
	held->execs = subject->execs;
	if (mx_proc_schedule(subject->pid, subject->tid, &held->schedule_file, &held->schedule))
		return true;
	mx_held_clear(held);
	return false;
}

bool mx_hold_is_unbroken(MxHeld *held, const MxSubject *subject, int cpu, MxHit *hit,
			 bool *is_ready)
{
	MxProcSchedule schedule;
	MxProcStat stat;

	if (!mx_proc_stat_through(subject->pid, subject->tid, &held->stat_file, &stat) ||
	    !mx_proc_schedule(subject->pid, subject->tid, &held->schedule_file, &schedule))
		return false;
	*is_ready = stat.runnable;
	if (hit) {
		hit->event.thread_time = held->schedule.time;
		g_strlcpy(hit->name, stat.name, sizeof(hit->name));
		hit->event.name = hit->name;
	}
	return stat.cpu == cpu && !stat.exiting && schedule.turns == held->schedule.turns &&
	       schedule.time == held->schedule.time;
}

void mx_hold_read(MxHeld *held, const MxSubject *subject, MxStackCopy *copy, MxHit *hit)
{
	MxSnapshot *snapshot = &hit->snapshot;

	mx_stack_bounds_find(&held->bounds, subject->pid, subject->tid);
	snapshot->thread_pointer = snapshot->thread_pointer ?: held->bounds.thread_pointer;
	mx_copy_stack(snapshot, subject->pid, subject->tid, held->bounds.stack_start,
		      subject->may_be_deep, copy);
	if (subject->heap)
		snapshot->heap = subject->heap->read(subject->heap, subject->tid, snapshot);
}

MxHit *mx_hold_read_heap(MxHeld *held, const MxSubject *subject, const MxReader *reader, MxGap gap,
			 int64_t weight)
{
	if (!subject->heap || !mx_hold_begin(held, subject))
		return NULL;

	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, reader->woken, weight);
	bool is_ready;

	hit->snapshot.gap = gap;
	mx_hold_read(held, subject, NULL, hit);
	return hit->snapshot.heap && hit->snapshot.heap->place &&
			       mx_hold_is_unbroken(held, subject, reader->cpu, hit, &is_ready) &&
			       (is_ready || gap == MX_GAP_KERNEL)
		       ? g_steal_pointer(&hit)
		       : NULL;
}
