/* Source and instructions: of any function from a server, and of the hottest in a single file. */
#pragma once

#include "display/query/analysis.h"

/** The set of the paths of the sources whose text is in the single file so far. */
GHashTable *mx_listed_sources(MxAnalysis *analysis);
