/* `mx collect`: its command line, and one run. */
#include "collect/subcommands.h"

#include <argp.h>
#include <unistd.h>

#include "collect/messages.h"
#include "collect/option_values.h"
#include "collect/probe/counters/list.h"
#include "collect/run/java.h"
#include "collect/run/options.h"
#include "collect/run/repeat.h"
#include "collect/run/run.h"
#include "collect/run/signals.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/base/units.h"

static const struct argp_option option_table[] = {
	{ NULL, 'o', "NAME", 0,
	  "Name the experiment (test.N.er). %p, %h and %r stand for the pid, the host and the MPI "
	  "rank",
	  0 },
	{ NULL, 'O', "NAME", 0, "The same, replacing an experiment of that name", 0 },
	{ "share", OPTION_SHARE, NULL, 0, "Let others read the experiment, as the umask allows",
	  0 },
	{ NULL, 'p', "INTERVAL", 0,
	  "Sample the clock: off, lo (100 ms), on (10 ms), hi (1 ms), or a time such as 0.5, 5m or "
	  "250u. The default is hi with perf, longer for Python, and on with ptrace",
	  0 },
	{ "capture", OPTION_CAPTURE, "auto|perf|ptrace", 0,
	  "How to take samples. auto, the default, uses ptrace only where perf is denied", 0 },
	{ NULL, 't', "[START-]END", 0,
	  "Record only this window, in seconds or with m for minutes. The program runs on", 0 },
	{ "repeat", OPTION_REPEAT, "N", 0,
	  "Run the program N times, into one experiment that has the runs as a group", 0 },
	{ NULL, 'P', "PID", 0, "Attach to a running process, until it exits, -t ends or Ctrl-C",
	  0 },
	{ "system", OPTION_SYSTEM, NULL, 0,
	  "Record every process, for as long as PROGRAM runs or else until -t ends or Ctrl-C", 0 },
	{ "intrusive", OPTION_INTRUSIVE, NULL, 0,
	  "With --system, treat all processes as PROGRAM is: hold threads briefly for Python "
	  "frames and deep stacks, and have JVMs describe inlined code",
	  0 },
	{ NULL, 'F', "on|off|=REGEX", 0,
	  "Follow descendants: all (the default), none, or those whose name matches", 0 },
	{ "wait-all", OPTION_WAIT_ALL, NULL, 0, "Record until all descendants have exited too", 0 },
	{ NULL, 'C', "TEXT", 0, "Add a comment to the experiment", 0 },
	{ NULL, 'a', "MODE", 0,
	  "Copy objects into the experiment: on or usedldobjects (those sampled, the default), "
	  "ldobjects (all), or off. usedsrc and src copy their sources too",
	  0 },
	{ NULL, 'L', "SIZE", 0,
	  "Keep the experiment below SIZE, in MiB or such as 2G, by dropping its oldest data", 0 },
	{ "walkers", OPTION_WALKERS, "auto|N", 0,
	  "Walk stacks on N threads. auto, the default, uses several when samples are many", 0 },
	{ "verify-walkers", OPTION_VERIFY_WALKERS, NULL, OPTION_HIDDEN, NULL, 0 },
	{ NULL, 'S', "on|off|SECONDS", 0, "Sample resource use, every second by default", 0 },
	{ NULL, 'y', "SIGNAL[,r]", 0,
	  "Pause and resume when mx gets SIGNAL. Starts paused, unless with ,r", 0 },
	{ "paused", OPTION_PAUSED, NULL, 0,
	  "Start paused, until the program calls mx_resume() or `mx resume` is run", 0 },
	{ "api", OPTION_API, "on|off|export", 0,
	  "Heed mx_pause(), mx_resume() and mx_mark() (the default) or not. export also sets "
	  "MX_PID, by which daemons find mx",
	  0 },
	{ NULL, 'l', "SIGNAL", 0, "Drop a mark when mx gets SIGNAL", 0 },
	{ NULL, 'j', "on|off|inlining|JAVA", 0,
	  "Record Java frames (the default) or not; or also the JIT's own reasons for not "
	  "inlining; or name the java, or its home, that runs a .jar or .class",
	  0 },
	{ NULL, 'J', "OPTIONS", 0, "Give these options to the JVM", 0 },
	{ NULL, 'n', NULL, 0, "Show the settings and run nothing", 0 },
	{ NULL, 'q', NULL, 0, "Print only warnings and errors", 0 },
	{ 0 },
};

static void refuse(struct argp_state *state, const char *problem)
{
	g_autofree char *printable = mx_text_printable(problem);

	argp_error(state, "%s", printable);
}

static void check_system(const MxOptions *options, struct argp_state *state)
{
	if (options->pid)
		argp_error(state, "give --system or -P, not both");
	if (options->capture == MX_CAPTURE_PTRACE)
		argp_error(state, "--system needs perf, so it cannot have --capture ptrace");
	if (!options->interval)
		argp_error(state, "--system knows the time of short processes only from samples, "
				  "so it cannot have -p off");
	if (!options->follow.descendants)
		argp_error(state, "--system cannot have -F off; -F =REGEX chooses processes");
	if (options->wait_all && !options->command)
		argp_error(state, "--wait-all needs a program, whose descendants it waits for");
}

static void check_whole(const MxOptions *options, struct argp_state *state)
{
	if (options->follow.system)
		check_system(options, state);
	else if (options->follow.intrusive)
		argp_error(state, "--intrusive needs --system");
	else if (!options->command == !options->pid)
		argp_error(state,
			   options->pid ? "give a program or -P, not both" : "no program to run");
	if (options->api == MX_API_EXPORT && !options->command)
		argp_error(state, "--api export needs a program to run");
	if (options->starts_paused && options->api == MX_API_OFF && !options->pause_signal)
		argp_error(state, "nothing could resume --paused with --api off and without -y");
	if (options->repeats && !options->command)
		argp_error(state, "--repeat needs a program to run");
	if (!options->command && options->records_inlining)
		argp_error(state, "-j inlining cannot change a JVM that runs already");
	if (!options->command && (options->java || options->java_options->len))
		argp_error(state, "-J and -j JAVA cannot change a JVM that runs already");
	if (options->size_limit && options->archived_sources)
		argp_error(state,
			   "-L cannot bound the sources of -a %s; `mx archive` adds them later",
			   options->archive_text);
	if (options->pause_signal && options->pause_signal == options->mark_signal)
		argp_error(state, "-y and -l need different signals");
}

/* False if @key is no flag. */
static bool set_flag(MxOptions *options, int key)
{
	switch (key) {
	case 'n':
		return options->dry_run = true;
	case 'q':
		return options->quiet = true;
	case OPTION_WAIT_ALL:
		return options->wait_all = true;
	case OPTION_SYSTEM:
		return options->follow.system = true;
	case OPTION_INTRUSIVE:
		return options->follow.intrusive = true;
	case OPTION_VERIFY_WALKERS:
		return options->parallel.checks = true;
	case OPTION_SHARE:
		return options->output.share = true;
	case OPTION_PAUSED:
		return options->starts_paused = true;
	default:
		return false;
	}
}

static char *spell_option(const struct argp_option *option, int key)
{
	for (; option->key; option++)
		if (option->key == key && option->name)
			return g_strconcat("--", option->name, NULL);
	return g_strdup_printf("-%c", key);
}

/* As in gprofng, its argument is the next word, and without one it lists the events. */
static char *take_counters(struct argp_state *state)
{
	if (state->next < state->argc && *state->argv[state->next] != '-')
		return state->argv[state->next++];
	if (state->next < state->argc)
		argp_error(state, "-h needs an event; alone, it lists them");

	g_autofree char *list = mx_counters_list();

	fputs(list, state->out_stream);
	argp_state_help(state, state->out_stream, ARGP_HELP_EXIT_OK);
	return NULL;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	MxOptions *options = state->input;
	MxProbe *probe = mx_probes_find(options->probes, key);
	g_autoptr(GError) error = NULL;

	if (key == 'h' && !text)
		text = take_counters(state);
	if (key == ARGP_KEY_ARG) {
		options->command = mx_java_command(state->argv + state->next - 1, options->java,
						   options->java_options, &error);
		if (!options->command)
			refuse(state, error->message);
		state->next = state->argc;
	} else if (key == ARGP_KEY_END) {
		check_whole(options, state);
	} else if (!text && !probe) {
		return set_flag(options, key) ? 0 : ARGP_ERR_UNKNOWN;
	} else if (probe ? !probe->type->parse(probe, key, text, &error)
			 : !mx_option_parse_value(key, text, options, &error)) {
		g_autofree char *name =
			spell_option(probe ? probe->type->options : option_table, key);

		g_prefix_error(&error, "%s '%s': ", name, text);
		refuse(state, error->message);
	}
	return 0;
}

/* Prints help or a usage error and exits, as argp does, or fills @options. */
static void options_parse(MxOptions *options, int argc, char **argv)
{
	struct argp parser = {
		.parser = parse_option,
		.args_doc = "[--] PROGRAM [ARGUMENT...]\n-P PID\n--system [PROGRAM [ARGUMENT...]]",
		.doc = "Records where a program spends its CPU time, into an experiment for mx "
		       "display.",
	};
	int skipped = argc > 1 && !strcmp(argv[1], "app");

	*options = (MxOptions){ .comments = g_ptr_array_new_null_terminated(1, NULL, TRUE),
				.walks_java = true,
				.java_options = g_ptr_array_new_with_free_func(g_free),
				.interval = MX_MILLISECOND,
				.period = MX_SECOND,
				.follow.descendants = true,
				.follow_text = "on",
				.archive = MX_ARCHIVE_SAMPLED,
				.archive_text = "on" };
	mx_probes_init(options->probes = g_new0(MxProbes, 1));
	g_array_prepend_vals(options->probes->options, option_table,
			     G_N_ELEMENTS(option_table) - 1);
	parser.options = (struct argp_option *)options->probes->options->data;
	argv[skipped] = "mx collect";
	argp_err_exit_status = MX_EXIT_FAILURE;
	argp_parse(&parser, argc - skipped, argv + skipped, ARGP_IN_ORDER, NULL, options);
}

static void options_clear(MxOptions *options)
{
	mx_probes_clear(options->probes);
	g_free(options->probes);
	g_strfreev(options->command);
	g_ptr_array_unref(options->java_options);
	g_ptr_array_unref(options->comments);
	g_clear_pointer(&options->follow.only, g_regex_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxOptions, options_clear)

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
	mx_inlining_log_free(run.inlining);
	g_free(run.jit_switch.setting);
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

static int record_part(const MxOptions *options)
{
	g_autoptr(GError) error = NULL;
	int status = record(options, &error);

	if (error)
		mx_text_say("%s", error->message);
	return status;
}

static int record_each(const MxOptions *options, GError **error)
{
	g_auto(MxRepetition) runs = { 0 };

	if (!mx_repetition_run(&runs, options, record_part, error))
		return MX_EXIT_FAILURE;
	if (runs.done)
		mx_say_next(options, runs.output.path);
	if (runs.signal)
		mx_signal_take_default(runs.signal);
	return runs.signal ? 128 + runs.signal : runs.status;
}

int mx_collect_main(int argc, char **argv)
{
	g_auto(MxOptions) options = { 0 };
	g_autoptr(GError) error = NULL;

	options_parse(&options, argc, argv);

	int status = options.dry_run   ? show_settings(&options, &error)
		     : options.repeats ? record_each(&options, &error)
				       : record(&options, &error);

	if (error)
		mx_text_say("%s", error->message);
	return status;
}
