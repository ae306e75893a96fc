#pragma once

#include <stdint.h>
#include <time.h>

#include "collect/preload/next.h"

/** CLOCK_MONOTONIC, even if the program has a clock_gettime() of its own. */
static inline int64_t mx_now(void)
{
	struct timespec time;

	NEXT_VERSION(clock_gettime, "GLIBC_2.17")(CLOCK_MONOTONIC, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}
