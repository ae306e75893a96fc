/* The windows that marks start. Each lasts until the next mark of its experiment. */
#pragma once

#include "display/query/analysis.h"

/** An MxWindow for each mark. Fails if there is none. */
GArray *mx_mark_windows(const MxAnalysis *analysis, GError **error);

/** The samples in the windows of all marks called @name. Fails if there is none. */
MxCondition *mx_mark_condition(const MxAnalysis *analysis, const char *name, GError **error);
