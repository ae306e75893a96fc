/* All that the reports say of one machine's selected time, from one pass over its recording. */
#pragma once

#include "display/analysis/platform/limit.h"
#include "display/analysis/platform/stats.h"

/** A machine, and the times of it that are selected. */
typedef struct {
	MxUsage *usage;
	GArray *windows; /* MxWindow, in order, within the recording */
} MxMachineSelection;

/**
 * An MxMachineSelection for each experiment with platform data that @selection (MxCondition) does
 * not rule out as a whole. Fails if no experiment has such data, and warns of each other that has
 * none.
 */
GArray *mx_machines_select(MxAnalysis *analysis, const GPtrArray *selection, GError **error);

/** The selected part of the time from a mark to the next, or before the first. */
typedef struct {
	uint32_t mark;    /* from 1, or 0 */
	const char *name; /* or NULL */
	int64_t start, end;
	MxLimitTimes limits;
	MxCurveStats *stats;
} MxInterval;

/** A time throughout which a resource was saturated or idle. */
typedef struct {
	const MxLoadState *state;
	int64_t start, end;
	MxLimitVerdict verdict;
} MxStretch;

typedef struct {
	MxMachineSelection machine; /* borrowed */
	GPtrArray *curves;          /* MxCurve; those that were asked for come first */
	size_t count;               /* of those */
	MxCurveStats *stats;        /* for each of them */
	MxChart *chart;             /* NULL if none was asked for, or no time is selected */
	int64_t recorded;           /* of the selected time */

	/* The rest only if it finds limits. */
	MxLimitTimes limits;
	GArray *intervals; /* MxInterval */
	GArray *stretches; /* MxStretch, by start */
	/** The second with the most CPUs in use, or the row if that is longer. NAN for none. */
	double busiest;
	int64_t busiest_start, busiest_end;
} MxUsageSummary;

/** Measures @curves (MxCurve), and charts them in at most @points, which may be 0. */
MxUsageSummary *mx_usage_summarize(const MxMachineSelection *machine, const GPtrArray *curves,
				   size_t points, bool finds_limits, GError **error);

void mx_usage_summary_free(MxUsageSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxUsageSummary, mx_usage_summary_free)
