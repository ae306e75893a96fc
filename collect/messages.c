#include "collect/messages.h"

#include <unistd.h>

#include "collect/system/proc.h"
#include "common/base/text.h"
#include "common/base/units.h"

#define MAX_NAMED_PROCESSES 5

static char *describe_target(const MxOptions *options)
{
	if (!options->command)
		return options->pid ? g_strdup_printf("process %d", options->pid)
				    : g_strdup("the whole system");

	g_autofree char *line = mx_text_command_line((const char *const *)options->command);

	return g_strconcat(line, options->follow.system ? " and the whole system" : "", NULL);
}

void mx_say_settings(const MxOptions *options, const char *experiment)
{
	static const char *const captures[] = {
		[MX_CAPTURE_AUTO] = "perf, but ptrace where perf is denied",
		[MX_CAPTURE_PERF] = "perf",
		[MX_CAPTURE_PTRACE] = "ptrace",
	};
	int64_t interval = options->capture == MX_CAPTURE_PTRACE && !options->has_interval
				   ? MX_DEFAULT_PTRACE_INTERVAL
				   : options->interval;
	g_autofree char *target = describe_target(options);
	g_autoptr(GPtrArray) probes = g_ptr_array_new_with_free_func(g_free);

	mx_text_say("would record %s into %s", target, experiment);
	if (interval)
		mx_text_say("clock: every %g ms", (double)interval / MX_MILLISECOND);
	else
		mx_text_say("clock: off");
	mx_text_say("capture: %s", captures[options->capture]);
	mx_probes_describe(options->probes, probes);
	for (guint i = 0; i < probes->len; i++)
		mx_text_say("%s", (const char *)probes->pdata[i]);
	if (options->period)
		mx_text_say("resources: every %g s", mx_seconds(options->period));
	else
		mx_text_say("resources: off");
	mx_text_say("descendants: %s", options->follow_text);
	mx_text_say("archive: %s", options->archive_text);
	if (options->repeats)
		mx_text_say("runs: %u", options->repeats);
	if (options->records_inlining)
		mx_text_say("inlining: the JIT's own reasons");
	if (options->output.share)
		mx_text_say("shared: as the umask allows");
	if (options->size_limit)
		mx_text_say("size limit: %g MiB, keeping the newest data",
			    (double)options->size_limit / (1 << 20));
	if (options->parallel.walkers)
		mx_text_say("walkers: %u", options->parallel.walkers);
	if (options->start)
		mx_text_say("starts after: %g s", mx_seconds(options->start));
	if (options->stop)
		mx_text_say("stops after: %g s", mx_seconds(options->stop));
	if (options->pause_signal)
		mx_text_say("pause and resume: signal %d, starting %s", options->pause_signal,
			    options->starts_paused ? "paused" : "resumed");
	else if (options->starts_paused)
		mx_text_say("starts paused");
	if (options->api != MX_API_ON)
		mx_text_say("API: %s", options->api == MX_API_OFF ? "off" : "on, with MX_PID set");
	if (options->follow.system)
		mx_text_say("other processes: %s",
			    options->follow.intrusive
				    ? "threads are held briefly, and JVMs get a flag"
				    : "never stopped or changed");
	if (options->mark_signal)
		mx_text_say("mark: signal %d", options->mark_signal);
	for (guint i = 0; i < options->comments->len; i++)
		mx_text_say("comment: %s", (const char *)options->comments->pdata[i]);
}

static void add_control(GString *line, int signal, const char *effect)
{
	g_autofree char *number = g_strdup_printf("%d", signal);

	if (signal)
		g_string_append_printf(line, "; `kill -%s %d` %s", sigabbrev_np(signal) ?: number,
				       getpid(), effect);
}

void mx_say_start(const MxOptions *options, const MxCaptureMethod *method, const char *experiment,
		  pid_t pid)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (pid)
		g_string_printf(line, "recording process %d%s into %s", pid,
				options->follow.system ? " and the whole system" : "", experiment);
	else
		g_string_printf(line, "recording the whole system into %s", experiment);
	if (options->starts_paused && !options->pause_signal)
		g_string_append_printf(line, "; paused until mx_resume() or `mx resume %d`",
				       getpid());
	add_control(line, options->pause_signal,
		    options->starts_paused ? "resumes and pauses" : "pauses and resumes");
	add_control(line, options->mark_signal, "drops a mark");
	if (!options->command && !options->stop)
		g_string_append(line, "; Ctrl-C stops");
	if (options->quiet)
		return;
	mx_text_say("%s", line->str);
	if (method->fallback)
		mx_text_say("%s, so mx samples by ptrace; `mx doctor` says how to allow more",
			    method->fallback);
}

static void say_running(const GArray *pids)
{
	g_autoptr(GString) names = g_string_new(NULL);
	unsigned count = 0;

	for (guint i = 0; i < pids->len; i++) {
		pid_t pid = g_array_index(pids, pid_t, i);
		MxProcStat stat;

		if (mx_proc_stat(pid, 0, &stat) && ++count <= MAX_NAMED_PROCESSES)
			g_string_append_printf(names, "%s%s (%d)", count > 1 ? ", " : "", stat.name,
					       pid);
	}
	if (count > MAX_NAMED_PROCESSES)
		g_string_append_printf(names, " and %u more", count - MAX_NAMED_PROCESSES);
	if (count)
		mx_text_say("still running, and no longer recorded: %s; --wait-all waits for them",
			    names->str);
}

void mx_say_next(const MxOptions *options, const char *experiment)
{
	g_autofree char *path = g_strconcat(*experiment == '-' ? "./" : "", experiment, NULL);
	g_autofree char *next = mx_text_command_line(
		(const char *const[]){ "mx", "display", "-limit", "20", "-functions", path, NULL });

	if (!options->quiet)
		mx_text_say("next: %s", next);
}

void mx_say_end(const MxOptions *options, const char *experiment, const MxSummary *summary,
		const GArray *running)
{
	int64_t total = summary->sampled_ns + summary->unsampled_ns;

	for (guint i = 0; i < summary->warnings->len; i++)
		mx_text_say("warning: %s", (const char *)summary->warnings->pdata[i]);
	if (options->quiet)
		return;
	if (running)
		say_running(running);
	mx_text_say("recorded %.3f s of CPU time (%.1f %% unsampled) in %.3f s, in %u process%s",
		    mx_seconds(total), 100 * (double)summary->unsampled_ns / (double)MAX(total, 1),
		    mx_seconds(summary->duration), summary->processes,
		    summary->processes == 1 ? "" : "es");
	if (!options->repeats)
		mx_say_next(options, experiment);
}
