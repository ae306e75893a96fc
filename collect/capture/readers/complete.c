#include "collect/capture/readers/complete.h"

static bool is_as_sampled(const MxSnapshot *now, const MxSnapshot *sampled)
{
	size_t size = MIN(now->stack_size, sampled->stack_size);

	return now->stack_size && (!size || !memcmp(now->stack, sampled->stack, size));
}

static MxHit *join(MxCompleter *completer, MxHeld *held, const MxSubject *subject,
		   const MxEvent *sample, int64_t weight)
{
	const MxReader *reader = completer->reader;
	const MxSnapshot *sampled = sample->snapshot;
	int64_t lateness = reader->woken - sample->time;

	if (!mx_latency_is_usual(&completer->waking, lateness) &&
	    !(sampled->kernel_depth && lateness < MX_KERNEL_PATIENCE))
		return NULL;
	if (!mx_hold_begin(held, reader, subject, sample->time))
		return NULL;

	g_autoptr(MxHit) hit = mx_hit_new(subject->pid, subject->tid, sample->time, weight);

	hit->snapshot = *sampled;
	mx_hold_read(held, subject, &completer->stack, hit);
	if (!is_as_sampled(&hit->snapshot, sampled) ||
	    !mx_hold_is_unbroken(held, reader, subject, hit))
		return NULL;
	mx_hit_own_stacks(hit);
	return g_steal_pointer(&hit);
}

MxHit *mx_complete_sample(MxCompleter *completer, MxHeld *held, const MxSubject *subject,
			  const MxEvent *sample, int64_t weight)
{
	MxReader *reader = completer->reader;
	MxHit *hit = NULL;

	mx_latency_add(&completer->waking, reader->woken - sample->time);
	if (sample->snapshot->registers.known >> MX_REG_SP & 1)
		hit = join(completer, held, subject, sample, weight);
	/* Where the thread was preempted later is as good a place, and its heap frames are true
	 * there. */
	hit = hit ?: mx_hold_read_heap(held, subject, reader, MX_GAP_UNSAFE, weight);
	if (hit)
		return hit;
	hit = mx_hit_new(subject->pid, subject->tid, sample->time, weight);
	hit->snapshot = *sample->snapshot;
	mx_hit_own_stacks(hit);
	hit->snapshot.is_late = subject->heap;
	return hit;
}
