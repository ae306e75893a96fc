#include "collect/subcommands.h"

#include <unistd.h>

#include "collect/command_line.h"
#include "collect/messages.h"
#include "collect/run/run.h"
#include "collect/run/signals.h"
#include "common/base/file.h"
#include "common/base/text.h"

static int show_settings(const MxOptions *options, GError **error)
{
	g_autofree char *name = mx_output_choose(&options->output, options->pid ?: getpid(), error);

	if (!name)
		return MX_EXIT_FAILURE;
	mx_say_settings(options, name);
	return 0;
}

static int run_to_end(MxRun *run, GError **error)
{
	mx_say_start(run->options, mx_capture_method(run->capture), run->output.path, run->pid);

	int status = mx_run_release(run, error);

	if (status)
		return status;

	g_auto(MxSummary) summary = { 0 };
	g_autoptr(GArray) running = mx_run_record(run, &summary);

	mx_say_end(run->options, run->output.path, &summary, running);
	mx_run_await_program(run);
	return 0;
}

static int record(const MxOptions *options, GError **error)
{
	MxRun run;
	int status = mx_run_start(&run, options, error) ? run_to_end(&run, error) : MX_EXIT_FAILURE;

	mx_capture_free(run.capture);
	mx_close(&run.group_listener);
	mx_output_clear(&run.output);
	mx_jit_switch_clear(&run.jit_switch);
	if (run.launch.pid > 0)
		mx_launch_reap(&run.launch);
	if (!run.ended)
		return status;
	if (!run.outcome.signal)
		return run.outcome.exit_status;
	mx_signal_take_default(run.outcome.signal);
	/* The first process of a pid namespace can't be killed that way. */
	return 128 + run.outcome.signal;
}

int mx_collect_main(int argc, char **argv)
{
	g_auto(MxOptions) options = { 0 };
	g_autoptr(GError) error = NULL;

	mx_options_parse(&options, argc, argv);

	int status = options.dry_run ? show_settings(&options, &error) : record(&options, &error);

	if (error)
		mx_text_say("%s", error->message);
	return status;
}
