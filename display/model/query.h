/* Measures the selected samples. Every report and export gets its numbers here. */
#pragma once

#include "display/model/key.h"
#include "display/model/tally.h"

/** By stack, as the current view mode shows it. The tally's items are functions. */
MxTally *mx_query_stacks(MxAnalysis *analysis, GError **error);

/** By a chain of @count keys. The items at depth N are values of the Nth key. */
MxTally *mx_query_group(MxAnalysis *analysis, const MxKey *const *keys, size_t count,
			GError **error);
