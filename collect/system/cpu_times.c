#include "collect/system/cpu_times.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "collect/system/clock.h"
#include "collect/system/sysfs.h"
#include "common/base/file.h"

#define LINE_BYTES 256
#define ALL_CPUS (-1)

/* The columns of /proc/stat. */
enum {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IOWAIT,
	IRQ,
	SOFTIRQ,
	STEAL,
	COLUMNS
};

static bool read_line(int fd, int cpu, int64_t *times)
{
	size_t size = (size_t)(cpu + 2) * LINE_BYTES;
	g_autofree char *text = g_malloc0(size);
	g_autofree char *key = cpu == ALL_CPUS ? g_strdup("cpu ") : g_strdup_printf("cpu%d ", cpu);
	char *at = read(fd, text, size - 1) > 0 ? strstr(text, key) : NULL;

	if (!at)
		return false;
	at += strlen(key);
	for (int i = 0; i < COLUMNS; i++)
		times[i] = strtoll(at, &at, 10);
	return true;
}

bool mx_cpu_tick_times(int cpu, MxTickTimes *ticks)
{
	mx_autofd int fd = open("/proc/stat", O_RDONLY | O_CLOEXEC);
	int64_t times[COLUMNS];
	struct statfs system;

	/* A container may have a made-up file in its place. */
	if (fstatfs(fd, &system) < 0 || system.f_type != PROC_SUPER_MAGIC ||
	    !read_line(fd, cpu, times))
		return false;
	*ticks = (MxTickTimes){ times[USER] + times[NICE], times[SYSTEM] };
	return true;
}

double mx_steal_update(MxSteal *steal)
{
	mx_autofd int fd = open("/proc/stat", O_RDONLY | O_CLOEXEC);
	int64_t times[COLUMNS];
	MxSteal last = *steal;

	if (!read_line(fd, ALL_CPUS, times))
		return 0;
	*steal = (MxSteal){ times[USER] + times[NICE] + times[SYSTEM] + times[IRQ] + times[SOFTIRQ],
			    times[STEAL] };

	int64_t stolen = MAX(steal->stolen - last.stolen, 0);

	return (double)stolen / (double)(stolen + MAX(steal->busy - last.busy, 1));
}

/* The scheduler's tick brings it up to date, and a CPU without ticks is visited once a second. */
int64_t mx_cpu_clock_lag(void)
{
	return mx_sys_number("/sys/devices/system/cpu", "nohz_full") == MX_NO_NUMBER
		       ? mx_clock_tick()
		       : 2 * MX_SECOND;
}

int64_t mx_cpu_time_of_children(void)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * MX_SECOND +
	       (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * MX_MICROSECOND;
}
