/* Finds the events of lock, heap and I/O tracing in a profile, and sums and sorts by sets of them.
 */
#pragma once

#include "common/format/traces.h"
#include "display/analysis/row.h"
#include "display/query/query.h"

/** A set of a profile's events, with a bit for each. */
typedef uint64_t MxEventSet;

/** The same for MxTraceEvent. */
typedef uint32_t MxTraceSet;

#define MX_TRACE_RANGE(first, last) ((UINT32_C(2) << (last)) - (UINT32_C(1) << (first)))
#define MX_HEAP_EVENTS MX_TRACE_RANGE(MX_TRACE_ALLOC_BYTES, MX_TRACE_PEAK_BYTES)
#define MX_IO_EVENTS MX_TRACE_RANGE(MX_TRACE_READ_TIME, MX_TRACE_ERROR_COUNT)
#define MX_IO_TIMES                                                                                \
	(1 << MX_TRACE_READ_TIME | 1 << MX_TRACE_WRITE_TIME | 1 << MX_TRACE_OTHER_TIME |           \
	 1 << MX_TRACE_ERROR_TIME)

/** Where a profile has the traced events. */
typedef struct {
	unsigned events[MX_TRACE_EVENTS]; /* MX_MAX_EVENTS if it lacks one */
} MxTraceEvents;

void mx_trace_find(MxTraceEvents *traced, const MxProfile *profile);

/** The same, but fails with the option that records them if any of @needed is missing. */
bool mx_trace_require(MxTraceEvents *traced, const MxProfile *profile, MxTraceSet needed,
		      GError **error);

static inline MxEventSet mx_event_set(unsigned event)
{
	return event < MX_MAX_EVENTS ? UINT64_C(1) << event : 0;
}

MxEventSet mx_trace_set(const MxTraceEvents *traced, MxTraceSet set);

/** The sum of the @weights, which are those of a node of @tally, that @side has for @events. */
int64_t mx_trace_sum(const MxTally *tally, const int64_t *weights, unsigned side,
		     MxEventSet events);

/** Whether any side has any such weight. */
bool mx_trace_any(const MxTally *tally, const int64_t *weights, MxEventSet events);

/**
 * Sorts @entries (MxEntry) by the user's metric if it is one of @shown, and otherwise by the sum of
 * @usual, largest first. Ties keep their order.
 */
void mx_trace_sort(const MxAnalysis *analysis, const MxTally *tally, GArray *entries,
		   MxEventSet shown, MxEventSet usual);

/** Appends to @metrics (MxMetric) the value of the profile's @event. */
void mx_trace_add_metric(GArray *metrics, unsigned event);
