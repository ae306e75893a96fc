#include "collect/capture/readers/complete.h"

#define LATE_MEMORY 32
#define MOST_DROPPED 0.4

/* NULL if the thread had moved on before it was held, or did not stand still. */
static MxHit *join(MxCompleter *completer, MxHeld *held, const MxSubject *subject,
		   const MxEvent *sample, int64_t weight)
{
	const MxReader *reader = completer->reader;
	const MxSnapshot *sampled = sample->snapshot;
	int64_t lateness = reader->woken - sample->time;
	bool is_in_time = mx_latency_is_usual(&completer->waking, lateness) ||
			  (sampled->kernel_depth && lateness < MX_KERNEL_PATIENCE);

	if (!is_in_time || !mx_hold_begin(held, reader, subject, sample->time))
		return NULL;

	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, sample->time, weight);

	hit->snapshot = *sampled;
	mx_hold_read(held, subject, &completer->stack, hit);
	if (!mx_hold_is_unbroken(held, reader, subject, hit) || !hit->snapshot.stack_size)
		return NULL;
	/* A call may fill a buffer on the stack, but not return before a real-time reader runs. */
	if (!(sampled->kernel_depth && reader->is_real_time) &&
	    memcmp(hit->snapshot.stack, sampled->stack,
		   MIN(hit->snapshot.stack_size, sampled->stack_size)) != 0)
		return NULL;
	mx_hit_own_stacks(hit);
	return g_steal_pointer(&hit);
}

MxHit *mx_complete_sample(MxCompleter *completer, MxHeld *held, const MxSubject *subject,
			  const MxEvent *sample, int64_t weight)
{
	bool has_stack = sample->snapshot->registers.known >> MX_REG_SP & 1;
	bool may_drop = has_stack && !sample->snapshot->kernel_depth &&
			(subject->heap || subject->may_be_deep);

	mx_latency_add(&completer->waking, completer->reader->woken - sample->time);

	MxHit *hit = has_stack ? join(completer, held, subject, sample, weight) : NULL;

	if (may_drop)
		completer->late_part += (!hit - completer->late_part) / LATE_MEMORY;
	if (hit || (may_drop && completer->late_part < MOST_DROPPED))
		return hit;
	hit = mx_hit_new(subject->pid, subject->tid, sample->time, weight);
	hit->snapshot = *sample->snapshot;
	hit->snapshot.is_late = subject->heap;
	mx_hit_own_stacks(hit);
	return hit;
}
