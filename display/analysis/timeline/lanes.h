/* Shares the rows of a timeline out among the threads that are shown. */
#pragma once

#include "display/analysis/activity.h"

typedef enum {
	MX_LANE_TOTAL,
	MX_LANE_THREAD, /* or a set of them */
	MX_LANE_POOL,
	MX_LANE_REST_OF_POOL, /* whose busiest threads have lanes of their own */
	MX_LANE_OTHERS,
} MxLaneKind;

typedef struct {
	MxLaneKind kind;
	char *name;
	const MxThread *only; /* if it is one thread under its own name, else NULL */
	uint32_t threads;
	GPtrArray *members; /* MxThread */
	int64_t cpu;
	int64_t start, end; /* of the first thread and the last */
} MxLane;

typedef struct {
	GArray *lanes;       /* MxLane: the total, then in the order of their first threads */
	uint32_t *by_thread; /* its lane, or 0 */
} MxLanes;

/**
 * Makes at most @most lanes, with the total, for the threads that are @shown, by index. If that is
 * 1, all are in lane 0.
 */
MxLanes *mx_lanes_plan(MxAnalysis *analysis, const MxActivity *activity, const bool *shown,
		       uint32_t most, GError **error);

void mx_lanes_free(MxLanes *lanes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxLanes, mx_lanes_free)
