/* Puts each sample that a warm JVM would not have had under the one thing that caused it. */
#pragma once

#include "display/analysis/warmup/standing.h"

typedef enum {
	MX_CAUSE_COMPILING,
	MX_CAUSE_COMPILE_QUEUE,
	MX_CAUSE_CLASS_LOADING,
	MX_CAUSE_ARCHIVE_UNUSED,
	MX_CAUSE_CODE_CACHE_FULL,
	MX_CAUSE_OPTIONS,
	/* Of the rest, each method or site that matters has its own. */
	MX_CAUSE_LATE_METHOD,
	MX_CAUSE_HUGE_METHOD,
	MX_CAUSE_NOT_COMPILABLE,
	MX_CAUSE_DEOPTIMIZED,
	MX_CAUSE_DEOPT_LOOP,
	MX_CAUSE_KINDS,
} MxCauseKind;

extern const char *const mx_cause_names[MX_CAUSE_KINDS];

/** HotSpot compiles no method with more bytecodes than this. */
#define MX_HUGE_METHOD_BYTES 8000

/** Amounts are selected CPU time. */
typedef struct {
	MxCauseKind kind;
	const MxProcess *process;
	int64_t time; /* at which it set in */
	int64_t cpu;
	unsigned members;  /* the methods or sites that it sums */
	bool is_remainder; /* those of its kind that are too small to stand alone */

	/* Of the member that cost most: */
	uint32_t method; /* or 0 */
	uint32_t line;   /* or 0 */
	uint32_t site;   /* or 0 */
	int64_t own_cpu;
	int64_t compiling;   /* the part of that in compilers */
	int64_t trapping;    /* in the JVM's work on traps */
	int64_t dispatching; /* in looking up the targets of calls */
	/* With dispatching, its line's share of the top tier's time, before the trap and after. */
	double share_before, share_after;
} MxCause;

/** The MxCause of the selected samples, the costliest first. */
GArray *mx_causes_find(MxAnalysis *analysis, MxJitHistory *history, GError **error);

/** When the JIT of @process first stopped for a full code cache, or MX_NEVER. */
int64_t mx_code_cache_full_at(const MxProcess *process);

/** The highest tier that the options of @process allow. */
int mx_highest_tier_allowed(const MxProcess *process);
