#include "collect/system/host.h"

#include <fcntl.h>
#include <glib.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "collect/system/proc.h"
#include "collect/system/sysfs.h"

#define MAX_CPUS 8192

GArray *mx_host_cpus(void)
{
	GArray *cpus = g_array_new(FALSE, FALSE, sizeof(int));
	g_autofree char *list =
		mx_sys_text("/sys/devices/system/cpu", "online")
			?: g_strdup_printf("0-%ld", sysconf(_SC_NPROCESSORS_ONLN) - 1);
	uint64_t first, last;

	for (char *at = list; mx_scan_range(&at, &first, &last);)
		for (int cpu = (int)first; cpu <= (int)last; cpu++)
			g_array_append_val(cpus, cpu);
	return cpus;
}

int64_t mx_host_rank(void)
{
	static const char *const variables[] = { "MX_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK",
						 "PMI_RANK", "SLURM_PROCID" };
	gint64 rank;

	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
		if (g_ascii_string_to_signed(g_getenv(variables[i]) ?: "", 10, 0, INT32_MAX, &rank,
					     NULL))
			return rank;
	return -1;
}

void mx_host_describe(MxManifest *manifest)
{
	struct utsname system;

	uname(&system);
	manifest->host = g_strdup(system.nodename);
	manifest->kernel = g_strdup_printf("%s %s", system.sysname, system.release);
	manifest->architecture = g_strdup(system.machine);
	/* It reads no further than the first CPU: each costs an interrupt on some machines. */
	manifest->cpu_model = mx_sys_field("/proc", "cpuinfo", "model name") ?: g_strdup("");
	manifest->cpus = sysconf(_SC_NPROCESSORS_ONLN);
	manifest->page_size = getpagesize();
	manifest->rank = mx_host_rank();
	manifest->memory_bytes = sysconf(_SC_PHYS_PAGES) * manifest->page_size;
}

/* The file holds "QUOTA PERIOD", or "max PERIOD". */
static int64_t cpus_of_quota(const char *cgroup)
{
	g_autofree char *directory = g_strconcat("/sys/fs/cgroup", cgroup, NULL);
	g_autofree char *text = mx_sys_text(directory, "cpu.max");
	char *rest = "";
	int64_t quota = text ? strtoll(text, &rest, 10) : 0;
	int64_t period = strtoll(rest, NULL, 10);

	return quota > 0 && period > 0 ? (quota + period - 1) / period : MAX_CPUS;
}

int64_t mx_host_usable_cpus(pid_t pid)
{
	cpu_set_t mask[MAX_CPUS / CPU_SETSIZE];
	int64_t count = sched_getaffinity(pid, sizeof(mask), mask) == 0
				? CPU_COUNT_S(sizeof(mask), mask)
				: sysconf(_SC_NPROCESSORS_ONLN);
	g_autofree char *cgroups = mx_proc_read(pid, "cgroup", NULL);
	char *unified = cgroups ? strstr(cgroups, "0::/") : NULL;

	if (!unified)
		return count;
	unified += strlen("0::");
	for (char *end = strchrnul(unified, '\n'); end; end = strrchr(unified, '/')) {
		*end = '\0';

		int64_t allowed = cpus_of_quota(unified);

		count = MIN(count, allowed);
	}
	return count;
}

int64_t mx_host_descriptor_limit(void)
{
	return sysconf(_SC_OPEN_MAX);
}

void mx_host_raise_limits(void)
{
	static const int resources[] = { RLIMIT_NOFILE, RLIMIT_MEMLOCK };

	for (size_t i = 0; i < G_N_ELEMENTS(resources); i++) {
		struct rlimit limit;

		getrlimit(resources[i], &limit);
		limit.rlim_cur = limit.rlim_max;
		setrlimit(resources[i], &limit);
	}
}

void mx_close_inherited(void)
{
	g_autoptr(GDir) open_ones = g_dir_open("/proc/self/fd", 0, NULL);

	for (const char *name; open_ones && (name = g_dir_read_name(open_ones));) {
		int fd = (int)g_ascii_strtoll(name, NULL, 10);

		if (fd > STDERR_FILENO && !(fcntl(fd, F_GETFD) & FD_CLOEXEC))
			close(fd);
	}
}
