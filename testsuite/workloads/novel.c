/*
 * Never repeats itself: runs random chains of calls, and now and then a short thread and process.
 * usage: novel STOP DEPTH STEPS    until the file STOP exists; STEPS chains come between children.
 * Prints CLOCK_MONOTONIC and the CPU time of it and its children, in seconds, all the while.
 */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

typedef void Link(int depth, uint64_t seed);

static Link *const links[8];
static volatile uint64_t sink;
static int full_depth;

#define LINK(name)                                                                                 \
	FUNCTION void name(int depth, uint64_t seed)                                               \
	{                                                                                          \
		seed = seed * 6364136223846793005U + 1442695040888963407U;                         \
		if (depth)                                                                         \
			links[seed >> 61](depth - 1, seed);                                        \
		else                                                                               \
			for (int i = 0; i < 50000; i++)                                            \
				sink = sink + i;                                                   \
	}

LINK(link0)
LINK(link1)
LINK(link2)
LINK(link3)
LINK(link4)
LINK(link5)
LINK(link6)
LINK(link7)

static Link *const links[8] = { link0, link1, link2, link3, link4, link5, link6, link7 };

FUNCTION void *run_chains(void *count)
{
	for (intptr_t i = 0; i < (intptr_t)count; i++)
		link0(full_depth, random());
	return NULL;
}

FUNCTION void *lie_idle(void *unused)
{
	pause();
	return unused;
}

static void report(void)
{
	struct rusage children;

	getrusage(RUSAGE_CHILDREN, &children);
	printf("%.6f %.6f\n", cpu_seconds(CLOCK_MONOTONIC),
	       cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) +
		       (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
		       (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc != 4)
		return 2;
	full_depth = (int)strtol(argv[2], NULL, 10);
	pthread_create(&thread, NULL, lie_idle, NULL);
	while (access(argv[1], F_OK) != 0) {
		for (long i = strtol(argv[3], NULL, 10); i > 0; i -= 20) {
			run_chains((void *)20);
			report();
		}
		pthread_create(&thread, NULL, run_chains, (void *)20);
		pthread_join(thread, NULL);
		if (!fork()) {
			run_chains((void *)20);
			_exit(0);
		}
		wait(NULL);
		report();
	}
	return 0;
}
