/* The selection as stretches of time, for data that belongs to no thread. */
#pragma once

#include "display/query/analysis.h"

/**
 * The parts of @experiment (MxWindow, in order) at which a sample could meet @selection
 * (MxCondition), even if it has no threads. What that says about stacks, tiers and CPUs rules none
 * out. A filter is asked every @grain and at each mark, so a shorter window that only a filter
 * selects can be missed.
 */
GArray *mx_selected_times(MxAnalysis *analysis, const GPtrArray *selection,
			  const MxExperiment *experiment, int64_t grain, GError **error);

/** Sets *@selected to whether some of @window is among those times, for the current selection. */
bool mx_window_is_selected(MxAnalysis *analysis, const MxWindow *window, bool *selected,
			   GError **error);
