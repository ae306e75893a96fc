/* Takes the events of a round. */
#include "collect/recorder/state.h"

/* While the recorder is behind, a sample may only pass its weight on. Returns what it has. */
static int64_t take_weight(MxRecorder *recorder, MxLiveThread *thread, const MxEvent *event)
{
	/* A thread with a reader's sample may have no next. */
	if (event->kind == MX_EVENT_READER_SAMPLE)
		return ++recorder->reader_sample_count % recorder->backpressure.stride
			       ? 0
			       : event->weight * recorder->backpressure.stride;

	int64_t weight = thread->skipped_weight += event->weight;

	if (++thread->skipped < recorder->backpressure.stride)
		return 0;
	thread->skipped = 0;
	thread->skipped_weight = 0;
	return weight;
}

static void on_sample(MxRecorder *recorder, const MxEvent *event)
{
	MxLiveThread *thread = mx_tree_thread(&recorder->tree, event);
	int64_t time = recorder->recording.round.time;
	/* One that its reader was slow to hand in may be of the image before an exec. */
	int64_t weight = thread && (event->kind != MX_EVENT_READER_SAMPLE ||
				    time >= thread->process->info.start_ns)
				 ? take_weight(recorder, thread, event)
				 : 0;

	if (!weight)
		return;
	if (event->kind == MX_EVENT_READER_SAMPLE && event->name && !recorder->sees_every_process)
		mx_thread_notice_name(thread, event->name, event->thread_time);

	MxSampleRecord sample = mx_thread_describe(
		thread, event, weight, mx_recorder_walk(recorder, thread, event->snapshot, false));

	if (event->kind == MX_EVENT_SAMPLE) {
		mx_accounting_add_sample(recorder->accounting, event->tid, thread, &sample);
		return;
	}
	mx_accounting_add_reader_sample(recorder->accounting, event, &sample,
					recorder->frames.frames[0].type == MX_FRAME_UNSAMPLED);
}

static void on_refusal(MxRecorder *recorder, const MxEvent *event)
{
	const MxLiveProcess *process = mx_tree_process(&recorder->tree, event->pid);

	mx_accounting_note_refusal(recorder->accounting, event->pid);
	if (process && !mx_target_heap_reader(&process->target))
		mx_target_warn(
			&process->target,
			"mx could not trace %s, which has a debugger or is protected from this "
			"user, so its time is <Unsampled>; `mx doctor` says how to allow more",
			process->info.name);
}

static void on_throttling(MxRecorder *recorder)
{
	mx_accounting_note_loss(recorder->accounting, MX_UNSAMPLED_THROTTLED);
	if (recorder->was_throttled)
		return;
	recorder->was_throttled = true;
	mx_log_warn(
		&recorder->recording.log, 0,
		"the kernel held samples back, and their time is <Unsampled>; give a longer -p, "
		"or raise kernel.perf_event_max_sample_rate");
}

static void on_lost(MxRecorder *recorder, const MxEvent *event)
{
	mx_recorder_append_log(recorder, MX_RECORD_LOST,
			       &(MxLostRecord){ recorder->recording.round.time, event->lost_samples,
						event->lost_others });
	if (event->lost_samples)
		mx_accounting_note_loss(recorder->accounting, MX_UNSAMPLED_LOST);
	recorder->lost_samples += event->lost_samples;
	recorder->lost_others += event->lost_others;
}

static void handle_event(const MxEvent *event, void *context)
{
	MxRecorder *recorder = context;

	mx_recorder_set_time(recorder, event->time - recorder->recording.round.origin);
	if (event->kind == MX_EVENT_READER_SAMPLE ||
	    (event->kind == MX_EVENT_SAMPLE && !recorder->tree.follow.system))
		on_sample(recorder, event);
	else if (event->kind == MX_EVENT_SAMPLE || event->kind == MX_EVENT_OWN ||
		 event->kind == MX_EVENT_OUTSIDE)
		mx_system_sample(&recorder->system, event, recorder->backpressure.stride);
	else if (event->kind == MX_EVENT_ONLY_READERS)
		mx_accounting_set_only_readers(recorder->accounting, event->weight);
	else if (event->kind == MX_EVENT_THROTTLED)
		on_throttling(recorder);
	else if (event->kind == MX_EVENT_REFUSED)
		on_refusal(recorder, event);
	else if (event->kind == MX_EVENT_CPU_TIME)
		mx_accounting_count(recorder->accounting, event->tid, event->weight);
	else if (event->kind == MX_EVENT_LOST)
		on_lost(recorder, event);
	else
		mx_tree_handle(&recorder->tree, event);
}

MxLiveThread *mx_recorder_thread(MxRecorder *recorder, const MxEvent *event)
{
	mx_recorder_set_time(recorder, event->time - recorder->recording.round.origin);
	return mx_tree_thread(&recorder->tree, event);
}

uint32_t mx_recorder_walk(MxRecorder *recorder, MxLiveThread *thread, const MxSnapshot *snapshot,
			  bool is_new)
{
	recorder->recording.round.number += is_new;
	recorder->frames.depth = 0;
	mx_kernelmap_walk(recorder->kernel, snapshot, &recorder->frames);

	uint32_t stack = mx_thread_walk(thread, snapshot, &recorder->frames);

	if (is_new)
		thread->blocked_stack = stack;
	return stack;
}

static void offer(const MxEvent *event, void *context)
{
	MxRecorder *recorder = context;
	MxLiveProcess *process = mx_tree_process(&recorder->tree, event->pid);

	if (process)
		mx_parallel_walk_offer(recorder->recording.parallel, &process->target,
				       event->snapshot,
				       event->time - recorder->recording.round.origin);
}

void mx_recorder_look_ahead(MxRecorder *recorder, MxCapture *capture, int64_t horizon)
{
	MxParallelWalk *parallel = recorder->recording.parallel;

	/* The parallel walk can't tell which samples will be skipped, so it walks them all. */
	if (!parallel || !mx_parallel_walk_is_faster(parallel, recorder->backpressure.stride))
		return;
	mx_capture_peek(capture, horizon, offer, recorder);
	mx_parallel_walk_run(parallel);
}

MxFrames *mx_recorder_frames(MxRecorder *recorder)
{
	return &recorder->frames;
}

MxProcessTree *mx_recorder_tree(MxRecorder *recorder)
{
	return &recorder->tree;
}

static bool has_generated_code(const MxFrames *frames)
{
	for (size_t i = 0; i < frames->depth; i++)
		if (frames->frames[i].type == MX_FRAME_GENERATED)
			return true;
	return false;
}

static MxWalkRequirements find_requirements(pid_t pid, pid_t tid, void *context)
{
	const MxProcessTree *tree = &((MxRecorder *)context)->tree;
	const MxLiveProcess *process = mx_tree_process(tree, pid);

	if (!process)
		return (MxWalkRequirements){ 0 };

	const MxLiveThread *thread = g_hash_table_lookup(process->threads, GINT_TO_POINTER(tid));

	return (MxWalkRequirements){
		.is_recorded = true,
		.is_in_jvm = process->target.needed_stack == UINT64_MAX &&
			     process->target.seen[MX_RUNTIME_HOTSPOT] &&
			     !has_generated_code(&((MxRecorder *)context)->frames),
		.user_mode =
			thread ? thread->states[MX_RUNTIME_HOTSPOT].user_mode : (MxUserMode){ 0 },
		.may_hold = mx_tree_may_disturb(tree, pid),
		.stack_bytes = process->target.needed_stack,
		.curg_address = process->target.stack.curg_address,
		.heap = mx_target_heap_reader(&process->target)
	};
}

static GArray *list_running(void *context)
{
	return mx_recorder_running(context);
}

MxSink mx_recorder_sink(MxRecorder *recorder)
{
	return (MxSink){ handle_event, recorder, find_requirements, list_running, recorder };
}
