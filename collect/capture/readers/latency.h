/* How long a reader takes to get its CPU when nothing is in its way, which differs by machine. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "common/base/units.h"

/** More is the scheduler's doing, even if it is usual. */
#define MX_LONGEST_LATENCY (150 * MX_MICROSECOND)

typedef struct {
	int64_t usual; /* near the lower quartile, so that load does not move it; 0 at first */
} MxLatency;

static inline void mx_latency_add(MxLatency *latency, int64_t time)
{
	if (!latency->usual)
		latency->usual = CLAMP(time, MX_MICROSECOND, 50 * MX_MICROSECOND);
	else if (time < latency->usual)
		latency->usual -= latency->usual / 8;
	else
		latency->usual = MIN(latency->usual + latency->usual / 24 + 1, MX_LONGEST_LATENCY);
}

/** The same by a bound so tight that many a true @time fails it too. */
static inline bool mx_latency_is_prompt(const MxLatency *latency, int64_t time)
{
	return time <= latency->usual * 3 / 2 + 3 * MX_MICROSECOND;
}

/** Whether a thread can have run for next to none of @time. */
static inline bool mx_latency_is_usual(const MxLatency *latency, int64_t time)
{
	return time <= 4 * latency->usual + 10 * MX_MICROSECOND;
}
