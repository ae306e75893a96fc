/* Selects a span of time. */
#pragma once

#include "display/query/analysis.h"

/**
 * Reads FROM-TO, where either may be left out or be `steady`: the time from which each experiment's
 * JVMs were. The end is not included. On failure it points *@fault into @text.
 */
MxCondition *mx_time_range_parse(MxAnalysis *analysis, const char *text, const char **fault,
				 GError **error);
