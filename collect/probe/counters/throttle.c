#include "collect/probe/counters/throttle.h"

#include <glib.h>

#define SMOOTHING 8

void mx_throttle_sample(MxThrottle *throttle, int64_t time)
{
	double gap = (double)(time - throttle->sampled_at);

	/* The long gaps before a burst say nothing of it. */
	if (throttle->sampled_at && gap > 0)
		throttle->gap = !throttle->gap || gap * SMOOTHING < throttle->gap
					? gap
					: throttle->gap + (gap - throttle->gap) / SMOOTHING;
	throttle->sampled_at = time;
}

void mx_throttle_stop(MxThrottle *throttle, int64_t time)
{
	throttle->stopped_at = time;
}

double mx_throttle_end(MxThrottle *throttle, int64_t time, int64_t tick)
{
	/* It is longer only if the counter was paused or had no turn, or if a record was lost. */
	int64_t length = throttle->stopped_at ? CLAMP(time - throttle->stopped_at, 0, tick) : 0;

	throttle->sampled_at = throttle->stopped_at = 0;
	return throttle->gap ? (double)length / throttle->gap : 0;
}
