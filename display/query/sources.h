/* The sources of an analysis, and where it looks for them. Both belong to it. */
#pragma once

#include "display/query/analysis.h"
#include "display/source/source.h"

/** They outlast a change of the experiments. */
MxSourcePaths *mx_source_paths(MxAnalysis *analysis);

/** Set for the sides that are compared now. Their warnings go to @analysis. */
MxSources *mx_sources(MxAnalysis *analysis);
