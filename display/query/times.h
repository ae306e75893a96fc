/* The selection as spans of time, for data that belongs to no thread. */
#pragma once

#include "display/query/analysis.h"

/**
 * The parts of @experiment (MxSpan, in order) at which a sample could meet @selection
 * (MxCondition), even if it has no threads. What that says about stacks, tiers and CPUs rules none
 * out. A filter is asked every @grain and at each mark, so a shorter span that only a filter
 * selects can be missed.
 */
GArray *mx_selected_times(MxAnalysis *analysis, const GPtrArray *selection,
			  const MxExperiment *experiment, int64_t grain, GError **error);

/** Sets *@selected to whether some of @span is among those times, for the current selection. */
bool mx_span_is_selected(MxAnalysis *analysis, const MxSpan *span, bool *selected, GError **error);
