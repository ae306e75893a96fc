#include "collect/recorder/system.h"

/* A kernel thread has no other stack, and a thread that exits has lost it. */
static void add_kernel_sample(MxSystem *system, MxLiveThread *thread, const MxEvent *event,
			      int64_t weight)
{
	MxRecording *recording = thread->process->recording;
	MxFrames *frames = mx_recorder_frames(system->recorder);
	MxSampleRecord sample = { .time = recording->round.time,
				  .weight = weight,
				  .cpu = event->cpu };

	frames->depth = 0;
	mx_kernelmap_walk(system->kernel, event->snapshot, frames);
	sample.stack = mx_stacks_add(thread->process->stacks, frames, thread->last_path);
	mx_thread_add_time(thread, &sample, false);
}

static void tell_of_python(MxSystem *system, const MxProcessTree *tree,
			   const MxLiveProcess *process)
{
	if (system->told_of_python || !mx_target_heap_reader(&process->target) ||
	    mx_tree_may_disturb(tree, (pid_t)process->info.pid))
		return;
	system->told_of_python = true;
	mx_log_warn(&tree->recording->log, 0,
		    "Python processes that mx did not start have native frames only; --intrusive "
		    "holds them briefly for their Python frames");
}

static void add_sample(MxSystem *system, MxProcessTree *tree, const MxEvent *event, int64_t weight)
{
	MxLiveThread *thread = mx_tree_thread(tree, event);

	/* A CPU's clock can meet a process more often than is its due. */
	if (mx_accounting_cancel(tree->accounting, event->tid, weight))
		return;
	if (thread && event->snapshot->registers.known) {
		MxSampleRecord sample = mx_thread_describe(
			thread, event, weight,
			mx_recorder_walk(system->recorder, thread, event->snapshot, false));

		mx_thread_add_time(thread, &sample, false);
		tell_of_python(system, tree, thread->process);
	} else if (event->snapshot->kernel_depth &&
		   (thread = mx_accounting_thread(tree->accounting, event->tid))) {
		add_kernel_sample(system, thread, event, weight);
	} else {
		return;
	}
	mx_accounting_add_time(tree->accounting, event->tid, weight, tree->recording->round.time);
}

/* A short process may end before its next sample, so any later one carries a skipped weight. */
void mx_system_sample(MxSystem *system, const MxEvent *event, unsigned stride)
{
	if (++system->skipped < stride)
		return;

	MxProcessTree *tree = mx_recorder_tree(system->recorder);
	int64_t weight = event->weight * system->skipped;

	system->skipped = 0;
	if (event->kind == MX_EVENT_SAMPLE)
		add_sample(system, tree, event, weight);
	else if (event->kind == MX_EVENT_OWN && !tree->follow.only)
		mx_pseudo_process_add(&system->own, tree->recording, "<mx>", event, weight);
	else if (!tree->follow.only)
		mx_pseudo_process_add(&system->outside, tree->recording, "<Outside-namespace>",
				      event, weight);
}

void mx_system_flush(MxSystem *system)
{
	mx_pseudo_process_flush(&system->own);
	mx_pseudo_process_flush(&system->outside);
}

void mx_system_clear(MxSystem *system)
{
	mx_pseudo_process_clear(&system->own);
	mx_pseudo_process_clear(&system->outside);
}
