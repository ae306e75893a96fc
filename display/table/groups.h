#pragma once

#include "display/analysis/group/grouping.h"
#include "display/table/table.h"

/** Measures the selection by the new @grouping. Threads also get columns for the GIL and switches.
 */
MxTable *mx_table_of_groups(MxGrouping *grouping, GError **error);

/** Fills the empty @table with the index objects, and returns it. */
MxTable *mx_table_list_indexes(MxTable *table, MxAnalysis *analysis);
