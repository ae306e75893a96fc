#include "collect/recorder/system.h"

#include "collect/recorder/thread.h"

static void start(MxPseudoProcess *pseudo, MxRecording *recording, const char *name)
{
	/* With pid 0, nothing leads to a real process. */
	MxLiveProcess *process = mx_process_new(recording, 0, "attach", name, NULL);
	g_autofree MxFrames *frames = g_new0(MxFrames, 1);
	uint32_t code = mx_jitmap_add_code(
		process->target.jitmap,
		(MxCodeRecord){ .type = MX_CODE_NAMED, .size = 1, .name = name, .found = true });

	pseudo->thread = mx_thread_new(process, 0, name);
	mx_frames_add(frames, MX_FRAME_GENERATED, code, 0, 0);
	pseudo->stack = mx_stacks_intern(process->stacks, frames, pseudo->thread->last_path);
}

/* Adds a sample of @event to the process and function called @name. */
static void pseudo_process_add(MxPseudoProcess *pseudo, MxRecording *recording, const char *name,
			       const MxEvent *event, int64_t weight)
{
	if (!pseudo->thread)
		start(pseudo, recording, name);
	mx_thread_append(pseudo->thread, MX_RECORD_SAMPLE,
			 &(MxSampleRecord){ .time = recording->round.time,
					    .stack = pseudo->stack,
					    .weight = weight,
					    .cpu = event->cpu });
	recording->sampled_ns += weight;
}

static void pseudo_process_flush(MxPseudoProcess *pseudo)
{
	if (pseudo->thread)
		mx_thread_flush(pseudo->thread);
}

static void pseudo_process_clear(MxPseudoProcess *pseudo)
{
	MxLiveProcess *process = pseudo->thread ? pseudo->thread->process : NULL;

	if (!process)
		return;
	mx_process_stop(process, false);
	mx_process_unref(process);
	pseudo->thread = NULL;
}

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
		pseudo_process_add(&system->own, tree->recording, "<mx>", event, weight);
	else if (!tree->follow.only)
		pseudo_process_add(&system->outside, tree->recording, "<Outside-namespace>", event,
				   weight);
}

void mx_system_flush(MxSystem *system)
{
	pseudo_process_flush(&system->own);
	pseudo_process_flush(&system->outside);
}

void mx_system_clear(MxSystem *system)
{
	pseudo_process_clear(&system->own);
	pseudo_process_clear(&system->outside);
}
