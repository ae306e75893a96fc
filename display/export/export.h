/* Writes stacks in the formats of other tools. The caller checks the file for write errors. */
#pragma once

#include "display/model/query.h"
#include "display/render/render.h"

/** @stacks comes from mx_query_stacks(). */
typedef void (*MxExporter)(const MxAnalysis *analysis, const MxTally *stacks,
			   const MxOutput *output);

/** `root;...;leaf WEIGHT` for the sort metric's event. A slice is the root of its stacks. */
void mx_export_folded(const MxAnalysis *analysis, const MxTally *stacks, const MxOutput *output);
