#include "collect/capture/readers/stops.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/memory/memory.h"
#include "collect/system/proc.h"
#include "common/base/error.h"

#define OWN_TRACEES (__WALL | __WNOTHREAD)

static long trace(enum __ptrace_request request, pid_t tid, uintptr_t data)
{
	return ptrace(request, tid, NULL, data);
}

bool mx_stops_are_allowed(pid_t pid, GError **error)
{
	MxMemory memory = mx_memory_of_process(pid);

	if (trace(PTRACE_CONT, 0, 0) < 0 && errno != ESRCH)
		return mx_fail(error, MX_ERROR_UNSUPPORTED, "the system call ptrace is denied");
	mx_memory_word(&memory, 0);
	if (memory.denied)
		return mx_fail(error, MX_ERROR_UNSUPPORTED,
			       "this user may not trace the process or read its memory");
	return mx_proc_thread_time(getpid(), getpid()) >= 0 ||
	       mx_fail(error, MX_ERROR_UNSUPPORTED,
		       "this kernel has no /proc/PID/schedstat, which ptrace samples are weighed "
		       "by");
}

/*
 * Looking leaves a signal with the thread, so that it is delivered even if mx is killed. A reader
 * has one tracee, but does not ask for it by id: an exec swaps ids, and then wakes no such waiter.
 */
static bool await_stop(pid_t pid, siginfo_t *info)
{
	MxProcStat stat;

	if (TEMP_FAILURE_RETRY(waitid(P_ALL, 0, info, WEXITED | WNOWAIT | OWN_TRACEES)) < 0)
		return false;
	if (info->si_code == CLD_TRAPPED)
		return true;
	/* That hands a process on to its parent. The status of mx's own child is still needed. */
	if (info->si_pid != pid || !mx_proc_stat(pid, 0, &stat) || stat.parent != getpid())
		waitid(P_PID, info->si_pid, info, WEXITED | WNOHANG | OWN_TRACEES);
	return false;
}

bool mx_stop_prepare(pid_t tid)
{
	return trace(PTRACE_SEIZE, tid, 0) == 0;
}

bool mx_stop_begin(MxStop *stop, pid_t pid, pid_t tid)
{
	siginfo_t info = { 0 };

	trace(PTRACE_INTERRUPT, tid, 0);
	/* One that has no registers has been killed, and reports that next. */
	while (await_stop(pid, &info)) {
		stop->tid = info.si_pid;
		stop->signal = info.si_status >> 8 ? 0 : info.si_status;
		if (mx_stopped_read(&stop->registers, stop->tid))
			return true;
	}
	return false;
}

void mx_stop_end(MxStop *stop, pid_t pid)
{
	siginfo_t info = { 0 };

	mx_stopped_undo_interruption(&stop->registers, stop->tid);
	while (trace(PTRACE_DETACH, stop->tid, stop->signal) < 0 && await_stop(pid, &info))
		stop->tid = info.si_pid;
}
