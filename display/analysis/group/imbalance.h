/* How one metric is spread over groups of threads, such as the ranks of a parallel job. */
#pragma once

#include "display/analysis/group/grouping.h"

typedef struct {
	const MxGroup *group;
	int64_t total;
	int64_t in_mpi; /* in and below calls of MPI, where ranks spin while they wait for others */
} MxGroupWork;

/** The weight of a function outside MPI, over the groups. */
typedef struct {
	uint32_t function;
	int64_t least, mean, most;
	const MxGroup *most_in;
} MxFunctionImbalance;

typedef struct {
	GArray *shares;    /* MxGroupWork: each group with a selected thread, even if it was idle */
	GArray *functions; /* MxFunctionImbalance, by how far the most is above the mean */
} MxImbalance;

/** @grouping is new, is of a key of threads, and must outlive the result. @metric is an event. */
MxImbalance *mx_imbalance_query(MxGrouping *grouping, const MxMetric *metric, GError **error);

void mx_imbalance_free(MxImbalance *imbalance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxImbalance, mx_imbalance_free)
