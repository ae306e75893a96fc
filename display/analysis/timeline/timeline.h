/* The CPU time of lanes of threads in slices of time. */
#pragma once

#include "display/analysis/timeline/lanes.h"
#include "display/analysis/waits/states.h"
#include "display/query/tally.h"

typedef struct {
	MxAnalysis *analysis;
	const MxActivity *activity;
	const MxLanes *lanes;
	int64_t width; /* of a slice */
	int64_t first; /* the number of the first slice from the start of the experiment */
	size_t count;
	MxTally *tally;     /* by lane and slice */
	uint32_t *nodes;    /* by lane: its node there, or 0 */
	const MxScan *scan; /* of the selection, if the threads' states were recorded; else NULL */
} MxTimeline;

/** Fills @tally and @nodes, which are all that a timeline owns, once the rest is set. */
bool mx_timeline_measure(MxTimeline *timeline, GError **error);

void mx_timeline_clear(MxTimeline *timeline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxTimeline, mx_timeline_clear)

typedef int64_t MxStateTimes[MX_WATCHED_STATES];

/** Fills @times, one for each slice, with those of @lane. */
void mx_timeline_read(const MxTimeline *timeline, uint32_t lane, int64_t *times);

/** The same for the time in each state, which is 0 if none were recorded. */
bool mx_timeline_read_states(const MxTimeline *timeline, uint32_t lane, MxStateTimes *times,
			     GError **error);
