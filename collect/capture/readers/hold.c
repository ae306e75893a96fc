#include "collect/capture/readers/hold.h"

#include "collect/capture/stack/copy.h"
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

bool mx_hold_begin(MxHeld *held, const MxCpuReader *reader, const MxWatchedThread *watched,
		   int64_t time)
{
	if (held->tid != watched->tid)
		mx_held_clear(held);
	if (held->execs != watched->execs)
		held->bounds.known = false;
	held->tid = watched->tid;
	held->execs = watched->execs;
	held->since = time;
	if (reader->switches ||
	    mx_proc_schedule(watched->pid, watched->tid, &held->schedule_file, &held->schedule))
		return true;
	mx_held_clear(held);
	return false;
}

static bool has_had_no_turn(MxHeld *held, const MxCpuReader *reader, const MxWatchedThread *watched,
			    int64_t until)
{
	MxProcSchedule schedule;

	if (reader->switches)
		return mx_switches_show_no_turn(reader->shared->switches, watched->tid, held->since,
						until);
	return mx_proc_schedule(watched->pid, watched->tid, &held->schedule_file, &schedule) &&
	       schedule.turns == held->schedule.turns && schedule.time == held->schedule.time;
}

/* The reader is most likely to lose its CPU as it comes back from the very call that asks. */
bool mx_hold_still_stands(MxHeld *held, const MxCpuReader *reader, const MxWatchedThread *watched)
{
	int64_t usual = QUICK_ASKING;

	for (int i = 0; i < MAX_ASKINGS; i++) {
		int64_t start = mx_clock_now();

		if (!has_had_no_turn(held, reader, watched, INT64_MAX))
			return false;

		int64_t length = mx_clock_now() - start;

		if (length < usual + usual / 4)
			return true;
		usual = MIN(length, MX_LONGEST_LATENCY);
	}
	return false;
}

bool mx_hold_is_unbroken(MxHeld *held, const MxCpuReader *reader, const MxWatchedThread *watched,
			 MxReaderSample *sample)
{
	MxProcStat stat;

	if (!reader->switches) {
		if (!mx_proc_stat_through(watched->pid, watched->tid, &held->stat_file, &stat) ||
		    stat.cpu != reader->cpu || stat.exiting)
			return false;
		sample->event.thread_time = held->schedule.time;
		g_strlcpy(sample->name, stat.name, sizeof(sample->name));
		sample->event.name = sample->name;
	}
	return has_had_no_turn(held, reader, watched,
			       sample->snapshot.heap ? sample->snapshot.heap->read_until
						     : INT64_MAX);
}

void mx_hold_read(MxHeld *held, const MxWatchedThread *watched, MxStackCopy *copy,
		  MxReaderSample *sample)
{
	MxSnapshot *snapshot = &sample->snapshot;

	mx_stack_bounds_find(&held->bounds, watched->pid, watched->tid);
	snapshot->thread_pointer = snapshot->thread_pointer ?: held->bounds.thread_pointer;
	if (!mx_copy_go_stacks(snapshot, watched->tid, watched->curg_address, watched->may_be_deep,
			       copy))
		mx_copy_stack(snapshot, watched->pid, watched->tid, held->bounds.stack_start,
			      watched->may_be_deep, copy);
	if (watched->heap)
		snapshot->heap = watched->heap->read(watched->heap, watched->tid, snapshot);
}

MxReaderSample *mx_hold_read_heap(MxHeld *held, const MxWatchedThread *watched, MxCpuReader *reader,
				  MxGap gap, int64_t weight)
{
	const MxPrevious *previous = watched->heap ? mx_reader_previous(reader) : NULL;

	/* One that has blocked is not where its time went, unless that was in the same call. */
	if (!previous || previous->tid != watched->tid ||
	    !(previous->is_ready || gap == MX_GAP_KERNEL) ||
	    !mx_hold_begin(held, reader, watched, previous->left))
		return NULL;

	g_autoptr(MxReaderSample) sample =
		mx_reader_sample_new(watched->pid, watched->tid, reader->woken, weight);

	sample->snapshot.gap = gap;
	mx_hold_read(held, watched, NULL, sample);
	return sample->snapshot.heap && sample->snapshot.heap->place &&
			       mx_hold_is_unbroken(held, reader, watched, sample)
		       ? g_steal_pointer(&sample)
		       : NULL;
}
