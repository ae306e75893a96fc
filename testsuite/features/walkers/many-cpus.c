/* Preloaded, it says that any other process may use 64 CPUs. */
#define _GNU_SOURCE
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *mask)
{
	memset(mask, 0, size);
	if (!pid || pid == getpid())
		return syscall(SYS_sched_getaffinity, pid, size, mask) < 0 ? -1 : 0;
	for (int cpu = 0; cpu < 64; cpu++)
		CPU_SET_S(cpu, size, mask);
	return 0;
}
