/* How one metric is spread over groups of threads, such as the ranks of a parallel job. */
#pragma once

#include "display/analysis/group/level.h"

typedef struct {
	const MxGroup *group;
	int64_t total;
	int64_t in_mpi; /* in and below calls of MPI, where ranks spin while they wait for others */
} MxShare;

/** The weight of a function outside MPI, over the groups. */
typedef struct {
	uint32_t function;
	int64_t least, mean, most;
	const MxGroup *most_in;
} MxRange;

typedef struct {
	GArray *shares;    /* MxShare: each group with a selected thread, even if it was idle */
	GArray *functions; /* MxRange, by how far the most is above the mean */
} MxSpread;

/** @level is new, is of an aspect of threads, and must outlive the result. @metric is an event. */
MxSpread *mx_spread_query(MxLevel *level, const MxMetric *metric, GError **error);

void mx_spread_free(MxSpread *spread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxSpread, mx_spread_free)
