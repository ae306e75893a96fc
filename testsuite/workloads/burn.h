/* For workloads that know their own CPU time. */
#pragma once

#include <time.h>

static inline double cpu_seconds(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Uses that much of the calling thread's time, nearly all of it in the calling function. */
#define BURN(seconds)                                                                              \
	for (double burn_end = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) + (seconds);                   \
	     cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < burn_end;)                                     \
		for (volatile int burn_step = 0; burn_step < 50000; burn_step++) {                 \
		}

/* A function that keeps its frame and its name. */
#define FUNCTION __attribute__((noinline, used)) static
