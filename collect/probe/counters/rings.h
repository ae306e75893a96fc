/* Rings are sized for the clock, whose samples come evenly. Those of other events come in bursts.
 */
#pragma once

#include "collect/capture/perf/events.h"

/** Called before any thread is watched. They shrink again if the user may not lock that much. */
static inline void mx_rings_widen(MxPerfEvents *events)
{
	size_t bytes = (size_t)8 << 20;

	while (bytes * events->cpus->len > (size_t)256 << 20)
		bytes /= 2;
	events->sample_ring_bytes = MAX(events->sample_ring_bytes, bytes);
}
