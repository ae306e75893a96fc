/* Walks over the spans in which selected threads ran, waited for a CPU or were blocked. */
#pragma once

#include "display/query/scan.h"

/** The states in which a thread is watched, which come first in MxThreadState. */
#define MX_WATCHED_STATES MX_THREAD_UNWATCHED

typedef struct {
	int64_t from, to; /* the end is not included */
	MxThreadState state;
	/** The switch at @from, or NULL if the span began before. Another comes before it. */
	const MxSwitch *start;
} MxStateSpan;

typedef void (*MxSpanVisit)(const MxThread *thread, const MxStateSpan *span, void *context);

/** Only the times of a damaged experiment reach the limit. */
static inline void mx_time_add(int64_t *sum, int64_t time)
{
	*sum += MIN(time, INT64_MAX - *sum);
}

/** When @thread ended, or else its experiment. */
static inline int64_t mx_thread_last_time(const MxThread *thread)
{
	return MIN(thread->end, thread->process->experiment->duration);
}

/**
 * Visits in order the watched spans of @thread that @scan selects. What a selection says about
 * stacks rules none out, and one by more than a window of time is followed in steps.
 */
bool mx_states_scan_thread(const MxScan *scan, const MxThread *thread, MxSpanVisit visit,
			   void *context, GError **error);

/** The same for every thread, under @selection (MxCondition). */
bool mx_states_scan(MxAnalysis *analysis, const GPtrArray *selection, MxSpanVisit visit,
		    void *context, GError **error);

/** Fails, with the remedy, unless some experiment was recorded with -w on. */
bool mx_require_waits(const MxProfile *profile, GError **error);
