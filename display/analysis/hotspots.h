/* The functions with the most CPU time in their own code. */
#pragma once

#include "display/query/analysis.h"

/** The exclusive CPU time of a function. */
typedef struct {
	uint32_t function;
	int64_t cpu;
	int64_t interpreted, compiled; /* the parts of it that ran so, if it is a Java method */
} MxHotspot;

/** The hottest first. @times are from mx_query_cpu_of_stacks(). */
GArray *mx_hotspots_find(MxAnalysis *analysis, const GArray *times, GError **error);
