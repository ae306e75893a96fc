/*
 * Preloaded into mx, this stands in for the kernel of a hybrid CPU. The CPU in SMALL_CPU has the
 * PMU cpu_atom, which lacks branches, and all others have cpu_core. Each hardware event counts page
 * faults. With SMALL_CPU_TURNS, the small core reports half of its running time.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CORE PERF_TYPE_RAW
#define ATOM 1000

static char takes_turns[4096];

/* As perf_init_event() and x86_pmu_event_init() decide. */
static int is_accepted(const struct perf_event_attr *attr, int cpu, int small)
{
	int generic = attr->type == PERF_TYPE_HARDWARE;
	uint64_t pmu = generic ? attr->config >> PERF_PMU_TYPE_SHIFT ?: CORE : attr->type;

	if (generic && pmu == ATOM && (uint32_t)attr->config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS)
		return 0;
	return cpu < 0 || pmu == (cpu == small ? ATOM : CORE);
}

long syscall(long number, ...)
{
	long (*next)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
	long words[6];
	va_list list;

	va_start(list, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(list, long);
	va_end(list);

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const struct perf_event_attr *asked = (const struct perf_event_attr *)words[0];

	if (number != SYS_perf_event_open || asked->type == PERF_TYPE_SOFTWARE)
		return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);

	struct perf_event_attr attr = *asked;
	int cpu = (int)words[2], small = (int)strtol(getenv("SMALL_CPU") ?: "", NULL, 10);

	if (!is_accepted(asked, cpu, small)) {
		errno = ENOENT;
		return -1;
	}
	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_PAGE_FAULTS;

	long fd = next(number, &attr, words[1], words[2], words[3], words[4]);

	if (fd >= 0 && fd < (long)sizeof(takes_turns))
		takes_turns[fd] = (char)(cpu == small && getenv("SMALL_CPU_TURNS"));
	return fd;
}

ssize_t read(int fd, void *out, size_t size)
{
	ssize_t got = syscall(SYS_read, fd, out, size);

	if (got == 3 * sizeof(uint64_t) && fd < (int)sizeof(takes_turns) && takes_turns[fd])
		((uint64_t *)out)[2] /= 2;
	return got;
}
