/* Takes the events of a round. */
#include "collect/recorder/state.h"

#include "common/base/units.h"

static void add_sample(MxRecorder *recorder, MxThread *thread, const MxEvent *event, int64_t weight)
{
	mx_thread_sample(thread, event, weight,
			 mx_recorder_walk(recorder, thread, event->snapshot, false));
	mx_ledger_book(recorder->ledger, event->tid, weight, recorder->recording.round.time);
}

static void on_sample(MxRecorder *recorder, const MxEvent *event)
{
	MxThread *thread = mx_tree_thread(&recorder->tree, event);

	if (!thread)
		return;
	thread->skipped_weight += event->weight;
	if (++thread->skipped < recorder->pace.stride)
		return;
	add_sample(recorder, thread, event, thread->skipped_weight);
	thread->skipped = 0;
	thread->skipped_weight = 0;
}

/* A held thread's sample is a round of its own, since it is newer than all that was read. */
static void on_hold(MxRecorder *recorder, const MxEvent *event)
{
	MxThread *thread = mx_tree_thread(&recorder->tree, event);
	int64_t owed = mx_ledger_owed(recorder->ledger, event->tid, event->thread_time);

	recorder->held_weight = MIN(owed, event->weight);
	if (!thread || recorder->held_weight <= 0)
		return;
	recorder->recording.round.number++;
	mx_thread_hold(thread, event->snapshot);
}

static void on_held(MxRecorder *recorder, const MxEvent *event)
{
	MxThread *thread = mx_tree_thread(&recorder->tree, event);

	if (!thread || recorder->held_weight <= 0)
		return;
	add_sample(recorder, thread, event, recorder->held_weight);
	if (!recorder->by_ptrace_alone && !recorder->told_of_ptrace)
		mx_log_note(&recorder->recording.log, 0,
			    "Python processes were sampled by ptrace, every %g ms and without "
			    "kernel frames",
			    (double)recorder->ptrace_interval / MX_MILLISECOND);
	recorder->told_of_ptrace = true;
}

static void on_refusal(MxRecorder *recorder, const MxEvent *event)
{
	const MxProcess *process = mx_tree_process(&recorder->tree, event->pid);

	if (process)
		mx_log_warn(&recorder->recording.log, process->target.process,
			    "mx could not trace %s, which has a debugger or is protected from this "
			    "user, so %s; `mx doctor` says how to allow more",
			    process->info.name,
			    recorder->by_ptrace_alone ? "its time is <Unsampled>"
						      : "its Python frames are missing");
}

static void on_lost(MxRecorder *recorder, const MxEvent *event)
{
	mx_recorder_append_log(recorder, MX_RECORD_LOST,
			       &(MxLostRecord){ recorder->recording.round.time, event->lost_samples,
						event->lost_others });
	recorder->lost_samples += event->lost_samples;
	recorder->lost_others += event->lost_others;
}

static void handle_event(const MxEvent *event, void *context)
{
	MxRecorder *recorder = context;

	mx_recorder_set_time(recorder, event->time - recorder->recording.round.origin);
	if (event->kind == MX_EVENT_SAMPLE && !recorder->tree.follow.system)
		on_sample(recorder, event);
	else if (event->kind == MX_EVENT_SAMPLE || event->kind == MX_EVENT_OWN ||
		 event->kind == MX_EVENT_OUTSIDE)
		mx_system_sample(&recorder->system, event, recorder->pace.stride);
	else if (event->kind == MX_EVENT_HOLD)
		on_hold(recorder, event);
	else if (event->kind == MX_EVENT_HELD)
		on_held(recorder, event);
	else if (event->kind == MX_EVENT_REFUSED)
		on_refusal(recorder, event);
	else if (event->kind == MX_EVENT_CPU_TIME)
		mx_ledger_count(recorder->ledger, event->tid, event->weight);
	else if (event->kind == MX_EVENT_LOST)
		on_lost(recorder, event);
	else
		mx_tree_handle(&recorder->tree, event);
}

MxThread *mx_recorder_thread(MxRecorder *recorder, const MxEvent *event)
{
	mx_recorder_set_time(recorder, event->time - recorder->recording.round.origin);
	return mx_tree_thread(&recorder->tree, event);
}

uint32_t mx_recorder_walk(MxRecorder *recorder, MxThread *thread, const MxSnapshot *snapshot,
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
	MxProcess *process = mx_tree_process(&recorder->tree, event->pid);

	if (process)
		mx_team_offer(recorder->recording.team, &process->target, event->snapshot,
			      event->time - recorder->recording.round.origin);
}

void mx_recorder_look_ahead(MxRecorder *recorder, MxCapture *capture, int64_t horizon)
{
	MxTeam *team = recorder->recording.team;

	/* The team can't tell which samples will be skipped, so it walks them all. */
	if (!team || !mx_team_is_faster(team, recorder->pace.stride))
		return;
	mx_capture_peek(capture, horizon, offer, recorder);
	mx_team_work(team);
}

MxFrames *mx_recorder_frames(MxRecorder *recorder)
{
	return &recorder->frames;
}

MxTree *mx_recorder_tree(MxRecorder *recorder)
{
	return &recorder->tree;
}

static MxNeed find_need(pid_t pid, void *context)
{
	const MxTree *tree = &((MxRecorder *)context)->tree;
	const MxProcess *process = mx_tree_process(tree, pid);

	if (!process)
		return MX_NEED_NOTHING;
	return mx_process_needs_stops(process) && mx_tree_may_disturb(tree, pid)
		       ? MX_NEED_STOPS
		       : MX_NEED_SNAPSHOTS;
}

static GArray *list_running(void *context)
{
	return mx_recorder_running(context);
}

MxSink mx_recorder_sink(MxRecorder *recorder)
{
	return (MxSink){ handle_event, find_need, list_running, recorder };
}
