#include "collect/run/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/run/options.h"
#include "collect/system/host.h"
#include "collect/system/proc.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"

G_GNUC_NORETURN static void run_program(int gate, char **command)
{
	char go;

	if (TEMP_FAILURE_RETRY(read(gate, &go, 1)) == 1) {
		execvp(command[0], command);
		send(gate, &errno, sizeof(errno), MSG_NOSIGNAL);
	}
	_exit(MX_EXIT_FAILURE);
}

/* The other end of a pipe should see it close when the program closes it. */
static void give_up_descriptors(void)
{
	mx_close_inherited();

	int null = open("/dev/null", O_RDWR);

	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
	if (fcntl(STDERR_FILENO, F_GETFD) < 0)
		dup2(null, STDERR_FILENO);
	if (null > STDERR_FILENO)
		close(null);
}

bool mx_launch_fork(MxLaunch *launch, char **command, const GPtrArray *environment,
		    const sigset_t *mask, GError **error)
{
	g_autoptr(GArray) children = mx_proc_children_of_thread(getpid(), getpid());
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 ||
	    (launch->pid = fork()) < 0)
		return mx_fail_errno(error, "cannot start a process");
	if (launch->pid == 0) {
		close(ends[0]);
		sigprocmask(SIG_SETMASK, mask, NULL);
		for (guint i = 0; i < environment->len; i++)
			putenv(environment->pdata[i]);
		run_program(ends[1], command);
	}
	close(ends[1]);
	launch->earlier_children = mx_proc_id_set(children);
	launch->gate = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(ends[0]);
	give_up_descriptors();
	return true;
}

int mx_launch_release(MxLaunch *launch)
{
	int cause = 0;

	if (send(launch->gate, "", 1, MSG_NOSIGNAL) == 1)
		recv(launch->gate, &cause, sizeof(cause), MSG_WAITALL);
	mx_close(&launch->gate);
	return cause;
}

void mx_launch_reap(MxLaunch *launch)
{
	mx_close(&launch->gate);
	waitpid(launch->pid, NULL, 0);
	g_clear_pointer(&launch->earlier_children, g_hash_table_unref);
}

void mx_launch_reap_orphans(const MxLaunch *launch)
{
	g_autoptr(GArray) children = mx_proc_children_of_thread(getpid(), getpid());

	for (guint i = 0; launch->earlier_children && i < children->len; i++) {
		pid_t child = g_array_index(children, pid_t, i);

		if (child != launch->pid &&
		    !g_hash_table_contains(launch->earlier_children, GINT_TO_POINTER(child)))
			mx_proc_reap(child);
	}
}

static int64_t nanoseconds(struct timeval time)
{
	return time.tv_sec * MX_SECOND + time.tv_usec * MX_MICROSECOND;
}

bool mx_launch_has_ended(const MxLaunch *launch, MxOutcome *outcome)
{
	siginfo_t info = { 0 };
	struct rusage usage;

	/* The C library's waitid leaves out the last argument. */
	if (syscall(SYS_waitid, P_PID, launch->pid, &info, WEXITED | WNOHANG | WNOWAIT, &usage) <
		    0 ||
	    !info.si_pid || info.si_code == CLD_TRAPPED)
		return false;
	*outcome = (MxOutcome){ .exit_status = info.si_code == CLD_EXITED ? info.si_status : -1,
				.signal = info.si_code == CLD_EXITED ? 0 : info.si_status,
				.peak_bytes = usage.ru_maxrss * UINT64_C(1024),
				.tree_time =
					nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime) };
	return true;
}

int mx_launch_stop_signal(const MxLaunch *launch)
{
	siginfo_t info = { 0 };

	waitid(P_PID, launch->pid, &info, WSTOPPED | WNOHANG | WNOWAIT);
	return info.si_pid && info.si_code == CLD_STOPPED ? info.si_status : 0;
}
