/* Hybrid CPUs, on a sysfs that is made up. */
#include "collect/probe/counters/cores.h"
#include "common/base/file.h"

#define ATOM 10

static void add_pmu(const char *sys, const char *name, const char *type, const char *cpus)
{
	g_autofree char *directory = g_build_filename(sys, "bus/event_source/devices", name, NULL);
	g_autofree char *type_file = g_build_filename(directory, "type", NULL);
	g_autofree char *cpus_file = g_build_filename(directory, "cpus", NULL);

	g_assert_no_errno(g_mkdir_with_parents(directory, 0700));
	g_assert_true(g_file_set_contents(type_file, type, -1, NULL));
	g_assert_true(g_file_set_contents(cpus_file, cpus, -1, NULL));
}

/* With @atom_cpus NULL the CPU is not hybrid. */
static MxCores read_cores(const char *atom_cpus)
{
	g_autofree char *sys = g_dir_make_tmp(NULL, NULL);

	add_pmu(sys, atom_cpus ? "cpu_core" : "cpu", "4\n", "0-3,8\n");
	if (atom_cpus)
		add_pmu(sys, "cpu_atom", G_STRINGIFY(ATOM) "\n", atom_cpus);

	MxCores cores = mx_cores_read(sys);

	mx_remove_tree(sys);
	return cores;
}

/* @expected is "TYPE:CONFIG" in hexadecimal, or "none". */
static void check(const MxCores *cores, unsigned kind, const MxCounter *counter,
		  const char *expected)
{
	struct perf_event_attr attr = { .type = counter->encoding.type,
					.config = counter->encoding.config };
	g_autofree char *text = mx_cores_encode(cores, kind, counter, &attr)
					? g_strdup_printf("%x:%llx", attr.type, attr.config)
					: g_strdup("none");

	g_assert_cmpstr(text, ==, expected);
}

static void check_both(const char *event, const char *on_core, const char *on_atom)
{
	g_autoptr(MxCounter) counter = mx_counter_new(event, NULL);
	MxCores cores = read_cores("4-7\n");

	g_assert_nonnull(counter);
	check(&cores, 0, counter, on_core);
	check(&cores, 1, counter, on_atom);
	mx_cores_clear(&cores);
}

static void test_kinds(void)
{
	MxCores cores = read_cores("4-7,10\n");
	const int kinds[] = { 0, 0, 0, 0, 1, 1, 1, 1, 0, -1, 1, -1 };

	g_assert_cmpuint(cores.count, ==, 2);
	for (size_t cpu = 0; cpu < G_N_ELEMENTS(kinds); cpu++)
		g_assert_cmpint(mx_cores_kind_of(&cores, (int)cpu), ==, kinds[cpu]);
	mx_cores_clear(&cores);
	/* The small cores are switched off. */
	cores = read_cores("\n");
	g_assert_cmpuint(cores.count, ==, 1);
	mx_cores_clear(&cores);
}

static void test_alike(void)
{
	g_autoptr(MxCounter) counter = mx_counter_new("instructions", NULL);
	MxCores cores = read_cores(NULL);

	g_assert_cmpuint(cores.count, ==, 1);
	g_assert_cmpint(mx_cores_kind_of(&cores, 100), ==, 0);
	check(&cores, 0, counter, "0:1");
	mx_cores_clear(&cores);
}

static void test_generic(void)
{
	check_both("instructions", "0:400000001", "0:a00000001");
	check_both("dcm", "3:400010000", "3:a00010000");
	check_both("page-faults", "1:2", "1:2");
}

static void test_raw(void)
{
	MxCounter small = { .event = "small", .encoding = { ATOM, .config = 0x71 } };
	MxCounter uncore = { .event = "uncore", .encoding = { 20, .config = 0x71 } };
	MxCores cores = read_cores("4-7\n");

	check_both("r1c2", "4:1c2", "none");
	check(&cores, 0, &small, "none");
	check(&cores, 1, &small, "a:71");
	check(&cores, 1, &uncore, "14:71");
	mx_cores_clear(&cores);
}

static void test_architectural(void)
{
	if (!g_test_subprocess()) {
		g_setenv("LIBPFM_FORCE_PMU", "ix86arch", TRUE);
		g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
		g_unsetenv("LIBPFM_FORCE_PMU");
		g_test_trap_assert_passed();
		return;
	}

	g_autoptr(MxCounter) counter = mx_counter_new("UNHALTED_CORE_CYCLES", NULL);
	MxCores cores = read_cores("4-7\n");

	check_both("UNHALTED_CORE_CYCLES", "4:3c", "a:3c");
	check_both("ix86arch::INSTRUCTION_RETIRED", "4:c0", "a:c0");
	counter->is_for_one_kind = true;
	check(&cores, 1, counter, "none");
	mx_cores_clear(&cores);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cores/kinds", test_kinds);
	g_test_add_func("/cores/alike", test_alike);
	g_test_add_func("/cores/generic", test_generic);
	g_test_add_func("/cores/raw", test_raw);
	g_test_add_func("/cores/architectural", test_architectural);
	return g_test_run();
}
