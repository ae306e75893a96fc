/* -s, -H and -i. */
#pragma once

#include "collect/probe/probe.h"

/** The first member of the tracing probe's state. */
typedef struct {
	MxProbe probe;
	unsigned traced;   /* MxWant: of SYNC, ALLOCATIONS and IO */
	int64_t threshold; /* as in MxTraceBuffer */
} MxTraceOptions;

extern const struct argp mx_trace_argp;

/** Free with g_free(). */
char *mx_trace_describe(const MxProbe *probe);
