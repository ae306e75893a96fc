/* Shows a timeline. The functions fill an empty table. */
#pragma once

#include "display/analysis/timeline/timeline.h"
#include "display/table/table.h"

/** The terminal columns that a picture of @lanes takes beside its slices. */
size_t mx_timeline_margin(const MxAnalysis *analysis, const MxLanes *lanes);

/** For people, with one character for each slice. */
bool mx_timeline_draw(MxTable *table, const MxTimeline *timeline, GError **error);

/** For programs, with a row for each slice of each lane. */
bool mx_timeline_list(MxTable *table, const MxTimeline *timeline, GError **error);
