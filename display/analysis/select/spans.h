/* Selections by spans. */
#pragma once

#include "display/query/analysis.h"

/** Reads `NAME`, `NAME > DURATION` or `NAME < DURATION`. On failure, *@fault points into @text. */
MxCondition *mx_span_selection_parse(MxAnalysis *analysis, const char *text, const char **fault,
				     GError **error);
