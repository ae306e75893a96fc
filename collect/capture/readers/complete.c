#include "collect/capture/readers/complete.h"

#define LATE_MEMORY 32
#define MOST_DROPPED 0.4

/* Sets *@is_late if the thread had moved on before it was held. */
static MxHit *join(MxCompleter *completer, MxHeld *held, const MxSubject *subject,
		   const MxEvent *sample, int64_t weight, bool *is_late)
{
	const MxReader *reader = completer->reader;
	const MxSnapshot *sampled = sample->snapshot;
	int64_t lateness = reader->woken - sample->time;

	*is_late = !mx_latency_is_usual(&completer->waking, lateness) &&
		   !(sampled->kernel_depth && lateness < MX_KERNEL_PATIENCE);
	if (*is_late || !mx_hold_begin(held, reader, subject, sample->time))
		return NULL;

	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, sample->time, weight);

	hit->snapshot = *sampled;
	mx_hold_read(held, subject, &completer->stack, hit);
	if (!mx_hold_is_unbroken(held, reader, subject, hit) || !hit->snapshot.stack_size)
		return NULL;
	/* A call may fill a buffer on the stack, but can't return before a real-time reader runs.
	 */
	*is_late = !(sampled->kernel_depth && reader->is_real_time) &&
		   memcmp(hit->snapshot.stack, sampled->stack,
			  MIN(hit->snapshot.stack_size, sampled->stack_size)) != 0;
	if (*is_late)
		return NULL;
	mx_hit_own_stacks(hit);
	return g_steal_pointer(&hit);
}

MxHit *mx_complete_sample(MxCompleter *completer, MxHeld *held, const MxSubject *subject,
			  const MxEvent *sample, int64_t weight)
{
	bool is_late = false;
	bool may_drop = (subject->heap || subject->may_be_deep) && !sample->snapshot->kernel_depth;
	bool drops = may_drop && completer->late_part < MOST_DROPPED;

	mx_latency_add(&completer->waking, completer->reader->woken - sample->time);
	/* Those in the kernel are never dropped, and must not gain by that. */
	if (drops)
		weight = (int64_t)((double)weight / (1 - completer->late_part));

	MxHit *hit = mx_registers_have(&sample->snapshot->registers, MX_REG_SP)
			     ? join(completer, held, subject, sample, weight, &is_late)
			     : NULL;

	if (may_drop)
		completer->late_part += (is_late - completer->late_part) / LATE_MEMORY;
	if (hit || (is_late && drops))
		return hit;
	hit = mx_hit_new(subject->pid, subject->tid, sample->time, weight);
	hit->snapshot = *sample->snapshot;
	hit->snapshot.is_late = subject->heap;
	mx_hit_own_stacks(hit);
	return hit;
}
