/* Cells that several reports have. */
#pragma once

#include "display/query/analysis.h"
#include "display/table/table.h"

void mx_table_add_command(MxTable *table, const MxExperiment *experiment);

/** A line for each condition. */
void mx_table_add_selection(MxTable *table, const MxAnalysis *analysis);
