/* The settings `sthresh` and `dthresh`. */
#pragma once

#include "display/query/analysis.h"

/** A row is hot if it has this percentage of a listing's largest value of some metric. */
typedef struct {
	unsigned source;
	unsigned disasm;
} MxThresholds;

MxThresholds *mx_thresholds(MxAnalysis *analysis);
