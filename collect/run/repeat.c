#include "collect/run/repeat.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/run/signals.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "common/format/merged.h"

/* What the parent changes of its signals, which the program must get as mx did. */
typedef struct {
	sigset_t awaited, old_mask;
	sighandler_t old_child_action;
} Signals;

static bool ends_runs(int signal)
{
	return signal == SIGINT || signal == SIGQUIT || signal == SIGTERM || signal == SIGHUP;
}

static void await_signals(Signals *signals)
{
	sigfillset(&signals->awaited);
	for (int number = 1; number < NSIG; number++)
		if (mx_signal_stops(number) || (!mx_signal_is_free(number) && number != SIGCHLD))
			sigdelset(&signals->awaited, number);
	sigprocmask(SIG_BLOCK, &signals->awaited, &signals->old_mask);
	signals->old_child_action = signal(SIGCHLD, SIG_DFL);
}

/* A pause by a signal lasts into the next run. */
static void take_signal(MxRepetition *runs, MxOptions *options, int signal)
{
	struct sigaction action;

	options->starts_paused ^= signal == options->pause_signal;
	/* As under nohup. */
	sigaction(signal, NULL, &action);
	if (ends_runs(signal) && action.sa_handler != SIG_IGN && signal != options->pause_signal &&
	    signal != options->mark_signal)
		runs->signal = signal;
}

/* Returns its status, as a shell would give it. */
static int await_child(MxRepetition *runs, MxOptions *options, const Signals *signals, pid_t child)
{
	siginfo_t info;
	int status = 0;

	while (!waitpid(child, &status, WNOHANG)) {
		if (sigwaitinfo(&signals->awaited, &info) < 0 || info.si_signo == SIGCHLD)
			continue;
		take_signal(runs, options, info.si_signo);
		if (mx_signal_needs_passing_on(
			    &(struct signalfd_siginfo){ .ssi_signo = info.si_signo,
							.ssi_code = info.si_code,
							.ssi_pid = info.si_pid },
			    child))
			kill(child, info.si_signo);
	}
	while (sigtimedwait(&signals->awaited, &info, &(struct timespec){ 0 }) > 0)
		take_signal(runs, options, info.si_signo);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool list_parts(const MxRepetition *runs, unsigned count, GError **error)
{
	g_autofree char *path = g_build_filename(runs->output.path, MX_PATH_MANIFEST, NULL);
	g_auto(GStrv) origins = g_new0(char *, count + 1);

	for (unsigned i = 0; i < count; i++)
		origins[i] = g_strdup_printf("run %u", i + 1);

	g_autoptr(GBytes) manifest = mx_merged_manifest_to_json(origins);

	return mx_write_file(path, manifest, error);
}

/* Signals stay blocked, and so wait until the recorder takes them. */
G_GNUC_NORETURN static void record_part(MxRepetition *runs, MxOptions options, MxRecordFunc record,
					const Signals *signals, const char *part)
{
	signal(SIGCHLD, signals->old_child_action);
	mx_close(&runs->output.lock);
	options.program_mask = &signals->old_mask;
	options.output = (MxOutputSettings){ part, .is_part = true };
	exit(record(&options));
}

static bool run_all(MxRepetition *runs, MxOptions *options, MxRecordFunc record, GError **error)
{
	off_t input = lseek(STDIN_FILENO, 0, SEEK_CUR);
	Signals signals;

	await_signals(&signals);
	while (runs->done < options->repeats && !runs->signal) {
		g_autofree char *part = mx_part_path(runs->output.path, runs->done + 1);

		/* It is listed first, so that it opens while it is being recorded. */
		if (!list_parts(runs, runs->done + 1, error))
			return false;
		lseek(STDIN_FILENO, input, SEEK_SET);

		pid_t child = fork();

		if (child < 0)
			return mx_fail_errno(error, "cannot start a process");
		if (!child)
			record_part(runs, *options, record, &signals, part);

		int status = await_child(runs, options, &signals, child);

		runs->status = status ?: runs->status;
		if (!mx_is_experiment(part))
			break;
		runs->done++;
		if (status && !runs->signal)
			mx_text_say("warning: run %u ended with status %d", runs->done, status);
	}
	return true;
}

bool mx_repetition_run(MxRepetition *runs, const MxOptions *options, MxRecordFunc record,
		       GError **error)
{
	if (!mx_output_create(&runs->output, &options->output, getpid(), error))
		return false;

	MxOptions next = *options;
	bool ran = run_all(runs, &next, record, error);

	if (!runs->done) {
		mx_output_abandon(&runs->output);
		return ran;
	}
	if (runs->done < options->repeats)
		mx_text_say("warning: only %u of the %u runs were recorded", runs->done,
			    options->repeats);
	mx_output_commit(&runs->output);
	return list_parts(runs, runs->done, ran ? error : NULL) && ran;
}

void mx_repetition_clear(MxRepetition *runs)
{
	mx_output_clear(&runs->output);
}
