/* The rounds of a run, and what happens between them. */
#include "collect/run/run.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "collect/run/group_signals.h"
#include "collect/run/signals.h"
#include "collect/system/clock.h"

/* A JVM's code and methods are looked up while they are still what the sample saw. */
#define ROUND_INTERVAL (5 * MX_MILLISECOND)

static int64_t elapsed(const MxRun *run)
{
	return mx_clock_now() - run->origin;
}

static void read_inlining(MxRun *run)
{
	MxLiveProcess *jvm = mx_tree_process(mx_recorder_tree(run->recorder), run->pid);

	if (jvm)
		mx_inlining_log_read(run->inlining, jvm->events, elapsed(run));
}

static void run_round(MxRun *run, bool in_full)
{
	if (run->inlining)
		read_inlining(run);

	int64_t horizon =
		mx_recorder_begin_round(run->recorder, in_full, run->ended ? &run->outcome : NULL);

	mx_recorder_look_ahead(run->recorder, run->capture, horizon);
	mx_capture_drain(run->capture, horizon, in_full);
	mx_probes_end_round(run->options->probes, horizon, in_full);
	mx_recorder_end_round(run->recorder);
}

/* The clocks are read while nothing is being sampled, on both sides of a pause. */
void mx_run_update_pause(MxRun *run)
{
	bool paused = run->told_to_pause || elapsed(run) < run->options->start;

	run->has_resumed |= !paused;
	if (paused == run->paused)
		return;
	run->paused = paused;
	if (paused)
		mx_capture_pause(run->capture, true);
	run_round(run, true);
	mx_recorder_set_paused(run->recorder, paused);
	mx_probes_pause(run->options->probes, paused);
	if (!paused)
		mx_capture_pause(run->capture, false);
}

static void drop_mark(MxRun *run)
{
	g_autofree char *name = g_strdup_printf("mark-%u", ++run->marks);

	run_round(run, false);
	mx_recorder_mark(run->recorder, name);
}

static void take_pause(bool paused, void *context)
{
	MxRun *run = context;

	run->told_to_pause = paused;
	mx_run_update_pause(run);
}

static void take_mark(const char *text, int64_t time, void *context)
{
	MxRun *run = context;

	mx_log_mark(mx_recorder_log(run->recorder),
		    MIN(MAX(time, run->origin) - run->origin, elapsed(run)), text);
}

static void take_spans(int fd, uint64_t key, void *context)
{
	mx_recorder_follow_spans(((MxRun *)context)->recorder, fd, key);
}

static bool takes_order(MxRun *run, int signal)
{
	bool toggles = signal == run->options->pause_signal;

	if (!toggles && signal != run->options->mark_signal)
		return false;
	if (run->recorder && toggles)
		take_pause(!run->told_to_pause, run);
	else if (run->recorder)
		drop_mark(run);
	return true;
}

static void stop_self(MxRun *run, int signal)
{
	mx_capture_let_go(run->capture, true);
	if (run->recorder)
		run_round(run, true);
	run->asked_to_stop = false;
	mx_signal_take_default(signal);
	mx_capture_let_go(run->capture, false);
}

/* With no program of its own to stand in for, mx takes signals as meant for itself. */
static void take_signal(MxRun *run, const struct signalfd_siginfo *info)
{
	int signal = (int)info->ssi_signo;

	if (takes_order(run, signal))
		return;
	if (signal == SIGCONT && run->recorder)
		mx_recorder_note_stop(run->recorder);
	if (signal == SIGCHLD && info->ssi_code != CLD_TRAPPED && info->ssi_code != CLD_STOPPED)
		mx_launch_reap_orphans(&run->launch);
	if (!run->options->command || run->ended) {
		run->told_to_quit |= signal == SIGINT || signal == SIGTERM || signal == SIGHUP ||
				     signal == SIGQUIT;
		if (mx_signal_stops(signal))
			stop_self(run, signal);
		return;
	}
	if (mx_signal_stops(signal) || signal == SIGCONT)
		run->asked_to_stop = signal != SIGCONT;
	if (signal != SIGCHLD && !mx_group_listener_saw(run->group_listener, signal) &&
	    mx_signal_needs_passing_on(info, run->pid))
		kill(run->pid, signal);
}

static void take_signals(MxRun *run)
{
	struct signalfd_siginfo info;
	bool any = false;
	int stopped_by;

	for (; read(run->signals, &info, sizeof(info)) == sizeof(info); any = true)
		take_signal(run, &info);
	/* A stop that falls into one of ptrace's shows only some time after its SIGCHLD. */
	if ((!any && !run->asked_to_stop) || !run->options->command || run->ended)
		return;
	run->ended = mx_launch_has_ended(&run->launch, &run->outcome);
	/* The shell sees the job stop when mx does, so mx stops only if the program has. */
	if ((stopped_by = mx_launch_stop_signal(&run->launch)) &&
	    (run->asked_to_stop || mx_signal_leads_foreground_job()))
		stop_self(run, stopped_by);
}

static bool targets_are_gone(const MxRun *run)
{
	if (!run->pid)
		return false;
	if (run->options->command && (!run->ended || !run->options->wait_all))
		return run->ended;

	g_autoptr(GArray) running = mx_recorder_running(run->recorder);

	/* The process attached to comes first. */
	return !running->len ||
	       (!run->options->wait_all && g_array_index(running, pid_t, 0) != run->pid);
}

static GArray *finish(MxRun *run, const MxControlHandler *handler, MxSummary *summary)
{
	mx_control_close(&run->control, handler);
	mx_capture_pause(run->capture, true);
	run_round(run, true);
	if (run->options->starts_paused && !run->options->pause_signal && !run->has_resumed)
		mx_log_warn(mx_recorder_log(run->recorder), 0,
			    "the recording started paused and was never resumed");
	mx_capture_end(run->capture);

	GArray *running = !run->options->wait_all && targets_are_gone(run)
				  ? mx_recorder_running(run->recorder)
				  : NULL;

	mx_probes_finish(run->options->probes);
	mx_recorder_finish(g_steal_pointer(&run->recorder), run->ended ? &run->outcome : NULL,
			   summary);
	if (run->options->archived_sources)
		mx_output_archive_sources(&run->output, run->options->archived_sources,
					  summary->warnings);
	return running;
}

static bool is_over(MxRun *run)
{
	return run->told_to_quit || targets_are_gone(run) ||
	       mx_recorder_has_failed(run->recorder) ||
	       (run->options->stop && elapsed(run) >= run->options->stop);
}

GArray *mx_run_record(MxRun *run, MxSummary *summary)
{
	int64_t interval = MIN(ROUND_INTERVAL, mx_capture_method(run->capture)->capacity / 8);
	MxControlHandler handler = { take_pause, take_mark, take_spans, run };

	while (!is_over(run)) {
		mx_run_update_pause(run);
		mx_capture_wait(run->capture, run->signals, interval - elapsed(run) % interval);
		take_signals(run);
		mx_control_serve(&run->control, &handler);
		run_round(run, false);
	}
	return finish(run, &handler, summary);
}

void mx_run_await_program(MxRun *run)
{
	while (run->options->command && !run->ended) {
		poll(&(struct pollfd){ run->signals, POLLIN, 0 }, 1, -1);
		take_signals(run);
	}
}
