/*
 * Spins, and prints what the tracepoint sched_stat_runtime has counted for it. That is more than
 * its CPU time: a waking of a task on another CPU accounts for the task there, in the waker's name.
 * usage: runtime TRACEPOINT-ID
 */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "burn.h"

int main(int argc, char **argv)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT,
					.size = sizeof(attr),
					.config = strtoul(argv[argc - 1], NULL, 10) };
	int cpus = (int)sysconf(_SC_NPROCESSORS_CONF), fds[cpus];
	long long sum = 0, count;

	for (int cpu = 0; cpu < cpus; cpu++)
		fds[cpu] = (int)syscall(SYS_perf_event_open, &attr, 0, cpu, -1, 0);
	BURN(0.6)
	for (int cpu = 0; cpu < cpus; cpu++)
		if (read(fds[cpu], &count, sizeof(count)) == sizeof(count))
			sum += count;
	printf("runtime %lld\n", sum);
	return 0;
}
