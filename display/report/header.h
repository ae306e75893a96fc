/* Cells that say what a report is about. */
#pragma once

#include "display/model/analysis.h"
#include "display/render/table.h"

void mx_header_add_command(MxTable *table, const MxExperiment *experiment);

/** A line for each condition. */
void mx_header_add_selection(MxTable *table, const MxAnalysis *analysis);
