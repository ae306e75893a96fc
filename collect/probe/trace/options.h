/* -s, -H and -i. */
#pragma once

#include "collect/probe/probe.h"

/** The first member of the tracing probe's state. */
typedef struct {
	MxProbe probe;
	unsigned traced;   /* MxWant: of SYNC, ALLOCATIONS and IO */
	int64_t threshold; /* as in MxTraceBuffer */
} MxTraceOptions;

extern const struct argp_option mx_trace_options[];

bool mx_trace_parse(MxProbe *probe, int key, const char *text, GError **error);

/** Free with g_free(). */
char *mx_trace_describe(const MxProbe *probe);
