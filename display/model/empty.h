#pragma once

#include "display/model/analysis.h"

/** Warns, once for each selection, if samples have been asked for under it and it leaves none. */
void mx_warn_of_empty_selection(MxAnalysis *analysis);
