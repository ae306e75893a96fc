/* The spans that marks start. Each lasts until the next mark of its experiment. */
#pragma once

#include "display/query/analysis.h"

/** An MxSpan for each mark. Fails if there is none. */
GArray *mx_mark_spans(const MxAnalysis *analysis, GError **error);

/** The samples in the spans of all marks called @name. Fails if there is none. */
MxCondition *mx_mark_condition(const MxAnalysis *analysis, const char *name, GError **error);
