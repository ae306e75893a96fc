/* Lists the source files that reports on a profile may ask for. */
#pragma once

#include "display/query/analysis.h"

/** Arguments for mx_source_find(). */
typedef struct {
	uint32_t function;
	char *file;
} MxWantedSource;

/**
 * The MxWantedSource of the functions that have samples, each file of an object once. With @all,
 * also those of all other code in their objects, and of all recorded methods.
 */
GArray *mx_sources_wanted(MxAnalysis *analysis, bool all);
