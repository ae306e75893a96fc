/* Sets a run up, and takes it back if the program can't be recorded. */
#include "collect/run/run.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "collect/run/group_signals.h"
#include "collect/run/java.h"
#include "collect/run/signals.h"
#include "collect/system/clock.h"
#include "collect/system/host.h"
#include "collect/system/proc.h"
#include "common/base/error.h"

static MxManifest *make_manifest(const MxRun *run, const MxCaptureMethod *method)
{
	const MxOptions *options = run->options;
	MxManifest *manifest = mx_manifest_new();
	g_autofree char *directory = g_strdup_printf("/proc/%d/cwd", run->pid);

	mx_host_describe(manifest);
	manifest->usable_cpus =
		options->follow.system ? manifest->cpus : mx_host_usable_cpus(run->pid);
	manifest->recorder = g_strdup(PACKAGE_STRING);
	manifest->command = options->pid
				    ? mx_proc_command(mx_proc_live_thread(run->pid))
				    : g_strdupv(options->command ?: (char *[]){ "--system", NULL });
	manifest->directory = g_file_read_link(directory, NULL);
	manifest->comments = g_strdupv((char **)options->comments->pdata);
	manifest->capture = g_strdup(method->mode == MX_CAPTURE_PTRACE ? "ptrace" : "perf");
	manifest->interval_ns = method->interval;
	manifest->stack_bytes = (int64_t)method->stack_bytes;
	manifest->period_ns = options->period;
	manifest->kernel_frames = method->kernel_frames;
	manifest->attached = !options->command;
	manifest->follow = g_strdup(options->follow_text);
	manifest->archive = g_strdup(options->archive_text);
	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");
	manifest->monotonic_ns = mx_clock_now();
	manifest->realtime_ns = mx_clock_read(CLOCK_REALTIME);
	mx_probes_declare(options->probes, manifest);
	return manifest;
}

static bool start_recorder(MxRun *run, GError **error)
{
	const MxCaptureMethod *method = mx_capture_method(run->capture);
	g_autoptr(MxManifest) manifest = make_manifest(run, method);
	MxRecorderSettings settings = { .directory = run->output.path,
					.manifest = manifest,
					.root = run->pid,
					.jit_switch = &run->jit_switch,
					.follow = run->options->follow,
					.archive = run->options->archive,
					.size_limit = run->options->size_limit,
					.parallel = run->options->parallel,
					.walks_java = run->options->walks_java,
					.capacity = method->capacity,
					.by_ptrace = method->mode == MX_CAPTURE_PTRACE,
					.sees_every_process = method->sees_every_process };

	run->origin = manifest->monotonic_ns;
	run->recorder = mx_recorder_new(&settings, error);
	if (!run->recorder)
		return false;
	mx_recorder_set_paused(run->recorder, run->paused);
	if (run->jit_switch.runtime) {
		g_autofree char *added = mx_jit_runtime_describe(run->jit_switch.runtime);

		mx_log_note(mx_recorder_log(run->recorder), 0,
			    "for the names of %s code, mx added %s to the environment",
			    run->jit_switch.runtime->name, added);
	}
	if (run->options->follow.system)
		mx_log_note(mx_recorder_log(run->recorder), 0, "the whole system was recorded%s",
			    run->options->follow.intrusive ? ", with --intrusive" : "");
	if (method->fallback)
		mx_log_note(mx_recorder_log(run->recorder), 0, "%s, so mx sampled by ptrace",
			    method->fallback);
	return true;
}

static bool check_process(pid_t pid, GError **error)
{
	pid_t leader = mx_proc_status_id(pid, "Tgid");

	if (!leader)
		return mx_fail(error, MX_ERROR_USAGE, "there is no such process");
	if (leader != pid)
		return mx_fail(error, MX_ERROR_USAGE, "it is a thread of process %d", leader);
	if (!mx_proc_live_thread(pid))
		return mx_fail(error, MX_ERROR_USAGE, "it has exited");
	return pid != getpid() || mx_fail(error, MX_ERROR_USAGE, "it is this mx");
}

static bool start_recording(MxRun *run, GError **error)
{
	const MxOptions *options = run->options;
	MxCaptureRequest request = { .mode = options->capture,
				     .interval = options->interval,
				     .has_default_interval = !options->has_interval,
				     .pid = run->pid,
				     .launching = options->command,
				     .system = options->follow.system,
				     .paused = run->paused,
				     .descendants = options->follow.descendants,
				     .subscribe = mx_probes_subscribe,
				     .context = options->probes };

	if (!options->pid || check_process(run->pid, error))
		run->capture = mx_capture_new(&request, error);
	if (!run->capture && options->pid)
		g_prefix_error(error, "cannot attach to %d: ", run->pid);
	if (!run->capture ||
	    !mx_output_create(&run->output, &options->output, run->pid ?: getpid(), error))
		return false;
	if (!start_recorder(run, error)) {
		mx_output_abandon(&run->output);
		return false;
	}
	mx_capture_start(run->capture, mx_probes_start(options->probes, run->recorder, run->paused),
			 run->origin);
	return true;
}

static int release_program(MxRun *run, GError **error)
{
	g_auto(MxSummary) summary = { 0 };
	int cause = mx_launch_release(&run->launch);

	if (!cause)
		return 0;
	mx_probes_finish(run->options->probes);
	mx_recorder_finish(g_steal_pointer(&run->recorder), NULL, &summary);
	mx_output_abandon(&run->output);
	errno = cause;
	mx_fail_errno(error, "cannot run %s", run->options->command[0]);
	return cause == ENOENT ? MX_EXIT_NOT_FOUND : MX_EXIT_CANNOT_RUN;
}

/* Free with g_strfreev(). */
static char **add_inlining_log(MxRun *run, GError **error)
{
	char **command = run->options->command;

	if (!mx_java_check_logging(command, run->options->java, error) ||
	    !(run->inlining = mx_inlining_log_new(error)))
		return NULL;

	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_autofree char *option = mx_inlining_log_option(run->inlining);

	g_strv_builder_add_many(words, command[0], option, NULL);
	g_strv_builder_addv(words, (const char **)command + 1);
	return g_strv_builder_end(words);
}

static bool fork_program(MxRun *run, GError **error)
{
	char **command = run->options->command;
	g_autoptr(GPtrArray) environment = g_ptr_array_new_with_free_func(g_free);

	if (!mx_probes_prepare(run->options->probes, command, environment, error))
		return false;
	if (!command)
		return true;
	mx_jit_switch_init(&run->jit_switch, command);
	if (run->jit_switch.setting)
		g_ptr_array_add(environment, g_strdup(run->jit_switch.setting));
	if (run->jit_switch.helper)
		g_ptr_array_add(environment, g_strdup(run->jit_switch.helper));
	if (run->options->api == MX_API_EXPORT)
		g_ptr_array_add(environment, g_strdup_printf("MX_PID=%d", getpid()));

	g_auto(GStrv) words =
		run->options->records_inlining ? add_inlining_log(run, error) : g_strdupv(command);

	if (!words ||
	    !mx_launch_fork(&run->launch, words, environment, run->options->program_mask, error))
		return false;
	run->pid = run->launch.pid;
	return true;
}

bool mx_run_start(MxRun *run, const MxOptions *options, GError **error)
{
	*run = (MxRun){
		.options = options,
		.pid = options->pid,
		.output.lock = -1,
		.group_listener = -1,
		/* An attach starts paused, so that resuming takes the clocks' first readings. */
		.paused = options->starts_paused || options->start || !options->command ||
			  options->follow.system,
		.told_to_pause = options->starts_paused
	};
	if (!fork_program(run, error))
		return false;
	mx_host_raise_limits();
	signal(SIGXFSZ, SIG_IGN);
	mx_signals_survive_truncation();
	/* Before any other descriptor, which could become standard input. */
	g_autoptr(GError) no_api = NULL;

	if (options->api != MX_API_OFF)
		mx_control_open(&run->control, options->command, &no_api);
	run->signals = mx_signals_open();
	if (run->signals < 0)
		mx_fail_errno(error, "cannot wait for signals");
	else if (options->command)
		run->group_listener = mx_group_listener_start();
	if (run->signals < 0 || !start_recording(run, error))
		return false;
	if (no_api)
		mx_log_warn(mx_recorder_log(run->recorder), 0,
			    "the program cannot pause, resume or mark the recording: %s",
			    no_api->message);
	if (options->follow.system)
		mx_run_update_pause(run);
	return true;
}

int mx_run_release(MxRun *run, GError **error)
{
	int status = run->options->command ? release_program(run, error) : 0;

	if (!status)
		mx_output_commit(&run->output);
	return status;
}
