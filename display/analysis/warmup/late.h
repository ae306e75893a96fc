/* Finds the methods that ran below their final tier: the best at which they were ever compiled. */
#pragma once

#include "display/analysis/warmup/standing.h"

/** A method's CPU time below its final tier. */
typedef struct {
	uint32_t method;
	const MxProcess *process;
	int8_t final_tier;
	int64_t reached; /* when the first code of that tier with it was installed, or MX_NEVER */
	int64_t interpreted;
	int64_t compiled;
} MxLateMethod;

/** Those of the selected samples (MxLateMethod), the most time first. */
GArray *mx_late_methods(MxAnalysis *analysis, const MxJitHistory *history, GError **error);

/** The method that runs in @sample if that is below its final tier, or 0. */
uint32_t mx_late_method_of(const MxJitHistory *history, const MxSample *sample);
