/* The sizes of the selected allocations, leaks, reads and writes. */
#pragma once

#include "display/analysis/trace/events.h"

typedef struct {
	int64_t count; /* if it is 0, so is the rest */
	int64_t least, most;
	int64_t longest;
} MxSizeRange;

typedef struct {
	MxSizeRange all;
	MxSizeRange classes[MX_SIZE_CLASSES];
} MxSizes;

typedef struct {
	int64_t totals[MX_TRACE_EVENTS];
	MxSizes sizes[MX_TRACE_EVENTS]; /* for the events that count calls with a size */
} MxTraceSummary;

/** Sums up the events in @wanted, for one side. Free with g_free(). */
MxTraceSummary *mx_trace_summarize(MxAnalysis *analysis, MxTraceSet wanted, GError **error);

typedef struct {
	const MxProcess *process; /* NULL if no selected process had a heap */
	int64_t time;
	int64_t bytes;
} MxPeak;

/** When, in the selected times, the heap of a selected process was largest. For one side. */
bool mx_trace_find_peak(MxAnalysis *analysis, MxPeak *peak, GError **error);
