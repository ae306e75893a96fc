#include "collect/capture/readers/complete.h"

#define LATE_MEMORY 32
#define MOST_DROPPED 0.4

/* Sets *@is_late if the thread had moved on before it was held. */
static MxReaderSample *join(MxCompleter *completer, MxHeld *held, const MxWatchedThread *watched,
			    const MxEvent *event, int64_t weight, bool *is_late)
{
	const MxCpuReader *reader = completer->reader;
	const MxSnapshot *sampled = event->snapshot;
	int64_t lateness = reader->woken - event->time;

	*is_late = !mx_latency_is_usual(&completer->waking, lateness) &&
		   !(sampled->kernel_depth && lateness < MX_KERNEL_PATIENCE);
	if (*is_late || !mx_hold_begin(held, reader, watched, event->time))
		return NULL;

	g_autoptr(MxReaderSample) sample =
		mx_reader_sample_new(watched->pid, watched->tid, event->time, weight);

	sample->snapshot = *sampled;
	mx_hold_read(held, watched, &completer->stack, sample);
	if (!mx_hold_is_unbroken(held, reader, watched, sample) || !sample->snapshot.stack_size)
		return NULL;
	/* A call may fill a buffer on the stack, but can't return before a real-time reader runs.
	 */
	*is_late = !(sampled->kernel_depth && reader->is_real_time) &&
		   memcmp(sample->snapshot.stack, sampled->stack,
			  MIN(sample->snapshot.stack_size, sampled->stack_size)) != 0;
	if (*is_late)
		return NULL;
	mx_reader_sample_own_stacks(sample);
	return g_steal_pointer(&sample);
}

MxReaderSample *mx_complete_sample(MxCompleter *completer, MxHeld *held,
				   const MxWatchedThread *watched, const MxEvent *event,
				   int64_t weight)
{
	bool is_late = false;
	bool may_drop = (watched->heap || watched->may_be_deep) && !event->snapshot->kernel_depth;
	bool drops = may_drop && completer->late_part < MOST_DROPPED;

	mx_latency_add(&completer->waking, completer->reader->woken - event->time);
	/* Those in the kernel are never dropped, and must not gain by that. */
	if (drops)
		weight = (int64_t)((double)weight / (1 - completer->late_part));

	MxReaderSample *sample = mx_registers_have(&event->snapshot->registers, MX_REG_SP)
					 ? join(completer, held, watched, event, weight, &is_late)
					 : NULL;

	if (may_drop)
		completer->late_part += (is_late - completer->late_part) / LATE_MEMORY;
	if (sample || (is_late && drops))
		return sample;
	sample = mx_reader_sample_new(watched->pid, watched->tid, event->time, weight);
	sample->snapshot = *event->snapshot;
	sample->snapshot.is_late = watched->heap;
	mx_reader_sample_own_stacks(sample);
	return sample;
}
