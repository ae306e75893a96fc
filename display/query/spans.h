/* The requests and iterations that a program has timed. One is selected if its start is. */
#pragma once

#include "display/query/analysis.h"

/** Whether any experiment has a stream of spans. */
bool mx_has_spans(const MxProfile *profile);

/** Fills the threads' `spans` and the profile's `span_names`. Fails if there is no such stream. */
bool mx_spans_read(const MxAnalysis *analysis, GError **error);

typedef void (*MxSpanFunc)(const MxThread *thread, const MxSpan *span, void *context);

/** Visits the selected spans, thread by thread and in order of their ends. */
bool mx_spans_visit(MxAnalysis *analysis, MxSpanFunc visit, void *context, GError **error);

/**
 * Adds @span to @cover (MxReach), which are the times of the spans that ended before it, in order
 * and apart.
 */
void mx_cover_add(GArray *cover, const MxSpan *span);

/**
 * Whether @sample is of a time in @cover. CPU time that no sample saw is dated only to a tenth of a
 * second, and so counts only in spans that are far longer.
 */
bool mx_cover_has(const GArray *cover, const MxSample *sample, unsigned cpu_event);

/** The name by which the selection takes spans, or else UINT32_MAX. */
uint32_t mx_selected_span_name(const MxAnalysis *analysis);

/** What threads did in their spans called @name that took from @least to @most. */
MxCondition *mx_span_condition(MxAnalysis *analysis, uint32_t name, int64_t least, int64_t most,
			       const char *text, GError **error);
