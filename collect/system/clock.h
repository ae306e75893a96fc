#pragma once

#include <time.h>

#include "common/base/units.h"

/** Reads @clock in nanoseconds; -1 if it can't be read, like that of a process that is gone. */
static inline int64_t mx_clock_read(clockid_t clock)
{
	struct timespec time;

	return clock_gettime(clock, &time) < 0 ? -1 : time.tv_sec * MX_SECOND + time.tv_nsec;
}

static inline int64_t mx_clock_now(void)
{
	return mx_clock_read(CLOCK_MONOTONIC);
}

static inline struct timespec mx_timespec(int64_t nanoseconds)
{
	return (struct timespec){ nanoseconds / MX_SECOND, nanoseconds % MX_SECOND };
}

/** The period of the scheduler's tick. */
static inline int64_t mx_clock_tick(void)
{
	struct timespec period;

	clock_getres(CLOCK_MONOTONIC_COARSE, &period);
	return period.tv_nsec;
}

/** The CPU time of the calling thread. */
static inline int64_t mx_clock_used(void)
{
	return mx_clock_read(CLOCK_THREAD_CPUTIME_ID);
}

/** When to repeat a job that began at mx_clock_used() @start, for it to take 1/@share of a CPU. */
static inline int64_t mx_clock_next_due(int64_t start, int share)
{
	return mx_clock_now() + (mx_clock_used() - start) * (share - 1);
}
