/* The moments at which a JVM stopped all its threads, and the code that kept it waiting. */
#pragma once

#include "display/analysis/work.h"

typedef struct {
	int64_t time;
	const MxProcess *process;
	const MxPauseRecord *pause;
	uint32_t late; /* the Java method that ran most while it was being reached, or
			  0 */
} MxSafepoint;

/** The selected MxSafepoint, collections included, in order. */
GArray *mx_safepoints_select(MxAnalysis *analysis, GError **error);
