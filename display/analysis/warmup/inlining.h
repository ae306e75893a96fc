/* Finds the calls that C2 left as calls, and why: as it has said, or by its rules and options. */
#pragma once

#include "display/analysis/warmup/standing.h"

typedef struct {
	const MxProcess *process;
	uint32_t caller; /* the method that has the call, which may be inlined itself */
	uint32_t line;
	uint32_t callee;    /* 0 for the time in which a virtual call finds its target */
	int64_t cpu;        /* selected, in the callee's own code */
	const char *reason; /* in the compiler's words; or NULL */
	bool is_stated;     /* by the compiler itself */
} MxKeptCall;

/** The MxKeptCall of the selected samples, the most time first. */
GArray *mx_kept_calls(MxAnalysis *analysis, const MxJitHistory *history, GError **error);
