/* The compilations of the methods that the warm-up view lists, for their pictures. */
#pragma once

#include <jansson.h>

#include "display/query/analysis.h"

/**
 * By "EXPID PID NAME" of each row in the lists of @warmup: for each compilation when it was
 * installed, when it was given up or null, its tier, its key in the classes of work, whether it is
 * OSR, and if it was deoptimised the trap or "".
 */
json_t *mx_tier_histories(MxAnalysis *analysis, const json_t *warmup);
