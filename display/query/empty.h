#pragma once

#include "display/query/analysis.h"

/** Warns, once for each selection, if samples have been asked for under it and it leaves none. */
void mx_warn_of_empty_selection(MxAnalysis *analysis);
