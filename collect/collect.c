#include "collect/collect.h"

#include <unistd.h>

#include "collect/run/messages.h"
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

static int record(const MxOptions *options, GError **error)
{
	MxRun run;
	int status = mx_run_start(&run, options, error);

	if (!status)
		mx_run_loop(&run);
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
