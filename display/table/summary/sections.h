/* The sections of `summary`. Each is added whether it has rows or not. */
#pragma once

#include "display/analysis/activity.h"
#include "display/analysis/hotspots.h"
#include "display/table/table.h"

/** With fewer, a function's share is off by up to 18 points. */
#define MX_FEWEST_SAMPLES 30
/** With fewer, the use of CPUs is not rated. */
#define MX_FEWEST_SLICES 10

bool mx_summary_add_hotspots(MxTable *summary, MxAnalysis *analysis, const MxActivity *activity,
			     const GArray *hotspots, GError **error);

/** Unlike the others, it is added only if waits were recorded. */
bool mx_summary_add_waiting(MxTable *summary, MxAnalysis *analysis, GError **error);

/** Whether the use of CPUs can be rated. */
bool mx_has_enough_slices(const MxActivity *activity);

void mx_summary_add_histogram(MxTable *summary, const MxActivity *activity);

/** "idle", "poor", "ok" or "ideal" */
const char *mx_rate_cpus(double in_use, int32_t usable);

/** Whether @function stands for code without symbols. */
bool mx_function_is_unnamed(MxCatalog *catalog, uint32_t function);

void mx_summary_add_quality(MxTable *summary, const MxAnalysis *analysis,
			    const MxActivity *activity, const GArray *times,
			    const GArray *hotspots);
