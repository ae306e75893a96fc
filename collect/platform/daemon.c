#include "collect/platform/daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/output/log.h"
#include "collect/platform/monitor.h"
#include "collect/platform/socket.h"
#include "collect/system/clock.h"
#include "collect/system/host.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/inventory.h"

typedef struct {
	MxDaemonSocket *endpoint;
	int *lock; /* of the experiment's directory */
	int signals;
	int64_t origin;
	MxMonitor *monitor;
	GError *failure; /* kept for the next client, since nobody else would hear of it */
} Daemon;

static int64_t elapsed(const Daemon *self)
{
	return mx_clock_now() - self->origin;
}

/* It may have been renamed. */
static char *find_experiment(const Daemon *self)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", *self->lock);

	return g_file_read_link(link, NULL) ?: g_steal_pointer(&link);
}

static bool write_manifest(const Daemon *self, const MxPlatformSettings *settings,
			   const char *experiment, GError **error)
{
	g_autoptr(MxManifest) manifest = mx_manifest_new();

	manifest->monotonic_ns = self->origin;
	manifest->realtime_ns = mx_clock_read(CLOCK_REALTIME) - elapsed(self);
	mx_host_describe(manifest);
	manifest->usable_cpus = mx_host_usable_cpus(getpid());
	manifest->recorder = g_strdup(PACKAGE_STRING);
	manifest->command = g_strdupv((char *[]){ "platform", NULL });
	manifest->directory = g_get_current_dir();
	manifest->comments = g_strdupv((char **)settings->comments->pdata);
	manifest->capture = g_strdup("none");
	mx_manifest_add_event(manifest, "totalcpu", "Total CPU Time", "ns");
	return mx_output_write_manifest(experiment, manifest, error);
}

/* A mark and the end each come with a reading, so that the rows between marks are exact. */
static int64_t take_reading(Daemon *self)
{
	int64_t time = elapsed(self);

	if (!self->failure && !mx_monitor_read(self->monitor, time, &self->failure))
		g_prefix_error(&self->failure,
			       "the platform recording ended after %.0f s: ", mx_seconds(time));
	return time;
}

static void finish(Daemon *self)
{
	int64_t time = take_reading(self);
	g_autofree char *experiment = find_experiment(self);

	mx_monitor_finish(self->monitor, self->failure ? NULL : &self->failure);
	if (!self->failure && mx_log_append_to(experiment, time, NULL, &self->failure))
		mx_inventory_take(experiment);
	mx_close(self->lock);
	mx_daemon_socket_clear(self->endpoint);
}

/* False once the recording is finished. */
static bool serve(Daemon *self)
{
	g_autofree char *request = NULL;
	mx_autofd int connection = mx_daemon_socket_accept(self->endpoint, &request);
	g_autofree char *experiment = find_experiment(self);
	g_autoptr(GError) error = NULL;

	if (connection < 0)
		return true;
	if (*request == MX_REQUEST_STOP)
		finish(self);
	else if (*request == MX_REQUEST_MARK && !self->failure)
		mx_log_append_to(experiment, take_reading(self), request + 1, &error);
	mx_daemon_socket_answer(connection, experiment, self->failure ?: error);
	return *request != MX_REQUEST_STOP;
}

static void record(Daemon *self)
{
	struct pollfd waits[] = { { self->endpoint->listener, POLLIN, 0 },
				  { self->signals, POLLIN, 0 } };

	for (int64_t due = mx_monitor_next_time(self->monitor, 0);;) {
		if (elapsed(self) >= due)
			due = mx_monitor_next_time(self->monitor, take_reading(self));

		int64_t left = due - elapsed(self);
		struct timespec wait = mx_timespec(MAX(left, 0));

		if (ppoll(waits, G_N_ELEMENTS(waits), self->failure ? NULL : &wait, NULL) <= 0)
			continue;
		if (waits[1].revents) {
			finish(self);
			return;
		}
		if (!serve(self))
			return;
	}
}

static int catch_signals(void)
{
	sigset_t set;

	signal(SIGHUP, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigprocmask(SIG_SETMASK, &set, NULL);
	return signalfd(-1, &set, SFD_CLOEXEC);
}

static bool begin(Daemon *self, const MxPlatformSettings *settings, GError **error)
{
	g_autofree char *experiment = find_experiment(self);
	mx_autofd int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	setsid();
	self->signals = catch_signals();
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	mx_host_raise_limits();
	mx_daemon_socket_set_owner(self->endpoint, experiment);
	self->monitor = mx_monitor_new(&mx_this_machine, experiment, settings->interval, error);
	self->origin = mx_clock_now();
	if (!self->monitor || !mx_monitor_read(self->monitor, 0, error) ||
	    !write_manifest(self, settings, experiment, error))
		return false;
	return chdir("/") == 0 || mx_fail_errno(error, "cannot leave the working directory");
}

/* It reports on @report: a NUL when it is ready, or else why it is not. */
G_GNUC_NORETURN static void run(Daemon *self, const MxPlatformSettings *settings, int report)
{
	g_autoptr(GError) error = NULL;

	if (!begin(self, settings, &error)) {
		mx_write_all(report, error->message, strlen(error->message));
		_exit(EXIT_FAILURE);
	}
	mx_write_all(report, "", 1);
	close(report);
	record(self);
	_exit(self->failure ? EXIT_FAILURE : EXIT_SUCCESS);
}

static pid_t detach(Daemon *daemon, const MxPlatformSettings *settings, GError **error)
{
	int report[2];
	pid_t pid = pipe2(report, O_CLOEXEC) < 0 ? -1 : fork();
	char reason[PIPE_BUF] = "the recorder died";

	if (pid < 0) {
		mx_fail_errno(error, "cannot start the recorder");
		return -1;
	}
	close(report[pid ? 1 : 0]);
	if (!pid)
		run(daemon, settings, report[1]);

	ssize_t size = TEMP_FAILURE_RETRY(read(report[0], reason, sizeof(reason) - 1));

	close(report[0]);
	if (size > 0)
		reason[size] = '\0';
	if (!*reason)
		return pid;
	waitpid(pid, NULL, 0);
	mx_fail(error, MX_ERROR_USAGE, "%s", reason);
	return -1;
}

/* Whoever waits for the end of an inherited pipe would wait for the recorder. */
static void tidy_descriptors(void)
{
	for (int fd = 0; fd >= 0 && fd <= STDERR_FILENO;)
		fd = open("/dev/null", O_RDWR);
	mx_close_inherited();
}

pid_t mx_platform_launch(const MxPlatformSettings *settings, char **name, GError **error)
{
	MxOutputDirectory output = { .lock = -1 };
	g_auto(MxDaemonSocket) endpoint = { -1, -1 };
	pid_t pid = -1;

	tidy_descriptors();
	if (mx_daemon_socket_claim(&endpoint, error) &&
	    mx_output_create(&output, &settings->output, getpid(), error)) {
		pid = detach(&(Daemon){ .endpoint = &endpoint, .lock = &output.lock }, settings,
			     error);
		if (pid < 0)
			mx_output_abandon(&output);
		else
			mx_output_commit(&output);
		*name = g_strdup(output.path);
	}
	mx_output_clear(&output);
	return pid;
}
