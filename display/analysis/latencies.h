/* How long the selected spans of each name took. */
#pragma once

#include "display/query/analysis.h"

typedef struct {
	const char *name;
	size_t count;
	size_t detached; /* of those, and so without CPU time */
	int64_t p50, p99, max;
	int64_t total;
	int64_t cpu; /* selected, of their threads while in them */
} MxLatency;

typedef struct {
	GArray *rows;    /* MxLatency, the greatest total first */
	int64_t cpu;     /* all that is selected of the threads that have spans */
	int64_t undated; /* the part of that which no sample saw, and no span has got */
} MxLatencies;

/** Fills @latencies, which starts as zeros. Clear it even if this fails. */
bool mx_latencies_find(MxAnalysis *analysis, MxLatencies *latencies, GError **error);

void mx_latencies_clear(MxLatencies *latencies);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxLatencies, mx_latencies_clear)
