#include "collect/doctor/examine.h"

#include <errno.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/capture/perf/events.h"
#include "collect/capture/readers/stops.h"
#include "collect/memory/memory.h"
#include "collect/system/host.h"
#include "collect/system/proc.h"
#include "collect/system/sysfs.h"
#include "common/base/error.h"
#include "common/base/units.h"

static int read_setting(const char *name)
{
	g_autofree char *text = mx_sys_text("/proc/sys/kernel", name);

	return (int)strtol(text ?: "", NULL, 10);
}

/* The kernel itself finds fault with these arguments before it looks at any permission. */
static bool is_filtered(long call)
{
	return prctl(PR_GET_SECCOMP) > 0 && syscall(call, -1L, -1L, -1L, -1L, -1L, -1L) < 0 &&
	       (errno == EPERM || errno == EACCES || errno == ENOSYS);
}

static bool has_capability(int number)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	syscall(SYS_capget, &header, sets);
	return sets[CAP_TO_INDEX(number)].effective & CAP_TO_MASK(number);
}

static bool shows_kernel_addresses(void)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	char line[1024];
	bool shows = false;

	while (file && !shows && fgets(line, sizeof(line), file))
		shows = strtoull(line, NULL, 16) != 0;
	if (file)
		fclose(file);
	return shows;
}

static void try_perf(MxFindings *findings, pid_t child)
{
	g_autoptr(MxPerfEvents) events = mx_perf_events_new(
		&(MxPerfRequest){
			.interval = MX_MILLISECOND, .for_readers = true, .launching = true },
		NULL);

	findings->has_room = true;
	if (!events)
		return;
	findings->perf = mx_perf_events_watch(events, child, NULL) ||
			 mx_perf_events_open_for_readers(events, NULL);
	findings->has_room = findings->perf || errno != ENOMEM;
	findings->kernel_frames = findings->perf && events->kernel_frames;
	findings->whole_system = findings->perf && mx_perf_allows_system();
}

bool mx_examine(MxFindings *findings, GError **error)
{
	pid_t child = fork();

	if (child < 0)
		return mx_fail_errno(error, "cannot start a process");
	if (child == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		sleep(60);
		_exit(0);
	}

	MxMemory memory = mx_memory_of_process(child);

	*findings = (MxFindings){
		.kernel_names = shows_kernel_addresses(),
		.ptrace = mx_stops_are_allowed(child, NULL),
		.reads_memory =
			mx_memory_read(&memory, (uintptr_t)&child, &(pid_t){ 0 }, sizeof(child)),
		.kernel_has_perf =
			g_file_test("/proc/sys/kernel/perf_event_paranoid", G_FILE_TEST_EXISTS),
		.kernel_has_schedstat = mx_proc_thread_time(child, child) >= 0,
		.perf_is_filtered = is_filtered(SYS_perf_event_open),
		.ptrace_is_filtered = is_filtered(SYS_ptrace),
		.paranoid = read_setting("perf_event_paranoid"),
		.ptrace_scope = read_setting("yama/ptrace_scope"),
		.kptr_restrict = read_setting("kptr_restrict"),
		.traces_all = has_capability(CAP_SYS_PTRACE),
	};
	mx_host_raise_limits();
	try_perf(findings, child);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	return true;
}
