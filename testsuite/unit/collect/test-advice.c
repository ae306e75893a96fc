/* The advice for settings that a test can't make. */
#include "collect/doctor/examine.h"

static const MxFindings ordinary = { .perf = true,
				     .ptrace = true,
				     .reads_memory = true,
				     .has_room = true,
				     .kernel_has_perf = true,
				     .kernel_has_schedstat = true,
				     .paranoid = 2 };

static bool advises(const MxFindings *findings, const char *part)
{
	g_autofree char *advice = mx_advise(findings);

	return strstr(advice, part);
}

static void test_paranoid(void)
{
	MxFindings found = ordinary;

	g_assert_true(advises(&found, "sysctl kernel.perf_event_paranoid=1"));
	g_assert_false(advises(&found, "perf_event_paranoid=2"));
	found.perf = false;
	g_assert_true(advises(&found, "SELinux"));
	found.paranoid = 4;
	g_assert_true(
		advises(&found, "is 4. As root on the host: sysctl kernel.perf_event_paranoid=2"));
	g_assert_false(advises(&found, "seccomp"));
}

static void test_perfmon_is_not_enough(void)
{
	MxFindings found = ordinary;

	found.perf = false;
	for (found.paranoid = 3; found.paranoid <= 4; found.paranoid++) {
		g_assert_true(advises(&found, "docker run --cap-add SYS_ADMIN"));
		g_assert_false(advises(&found, "--cap-add PERFMON"));
	}
	found.perf_is_filtered = true;
	g_assert_true(advises(&found, "docker run --cap-add SYS_ADMIN"));
	g_assert_true(advises(&found,
			      "At level 2:\n       In a container: docker run --cap-add PERFMON"));
	found.paranoid = 2;
	g_assert_true(advises(&found, "docker run --cap-add PERFMON"));
	g_assert_false(advises(&found, "--cap-add SYS_ADMIN"));
	/* Other kernels take any higher level for 2. */
	found = ordinary;
	found.paranoid = 3;
	g_assert_false(advises(&found, "SYS_ADMIN"));
}

static void test_runtimes(void)
{
	MxFindings found = ordinary;

	found.ptrace = false;
	g_assert_true(advises(&found, "yes  Java frames\nyes  Python frames"));
	g_assert_true(advises(&found, "yes  Attach to this user's"));
	found.perf = false;
	g_assert_true(advises(&found, "yes  Python frames"));
	found.perf = true;
	found.reads_memory = false;
	g_assert_true(advises(&found, "no   Java frames: they need the right to read"));
	g_assert_true(advises(&found, "no   Python frames: they need the right to read"));
	g_assert_true(advises(&found, "/proc/PID/mem"));
}

static void test_yama(void)
{
	MxFindings found = ordinary;

	g_assert_false(advises(&found, "yama"));
	found.ptrace_scope = 1;
	g_assert_true(advises(&found, "yes  Python frames"));
	g_assert_true(advises(&found, "sysctl kernel.yama.ptrace_scope=0"));
	found.traces_all = true;
	g_assert_false(advises(&found, "yama"));
	found.ptrace_scope = 3;
	found.ptrace = found.reads_memory = false;
	g_assert_true(advises(&found, "reboot"));
	g_assert_true(advises(&found, "no   Java frames"));
}

static void test_kernel_names_and_memory(void)
{
	MxFindings found = ordinary;

	g_assert_true(advises(&found, "time in the kernel is <Kernel>"));
	found.kernel_frames = true;
	found.kptr_restrict = 2;
	g_assert_true(advises(&found, "sysctl kernel.kptr_restrict=0"));
	g_assert_false(advises(&found, "ulimit"));
	found.perf = found.has_room = false;
	g_assert_true(advises(&found, "ulimit"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/advice/paranoid", test_paranoid);
	g_test_add_func("/advice/perfmon-is-not-enough", test_perfmon_is_not_enough);
	g_test_add_func("/advice/runtimes", test_runtimes);
	g_test_add_func("/advice/yama", test_yama);
	g_test_add_func("/advice/kernel-names-and-memory", test_kernel_names_and_memory);
	return g_test_run();
}
