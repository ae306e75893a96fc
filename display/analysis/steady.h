/*
 * Finds when a JVM was warm. Warm-up is the CPU time of the compilers, and of Java code that runs
 * below its method's final tier: the best at which the method was ever compiled or seen inlined.
 */
#pragma once

#include "display/analysis/work.h"

/** However far into the steady state one looks from its start, warm-up has at most this share. */
#define MX_STEADY_PERCENT 5

/** Of selected samples. */
typedef struct {
	const MxProcess *process;
	bool compiled;  /* it has compilations, selected or not */
	int64_t steady; /* when the steady state began, or MX_NEVER */
	int64_t until;  /* when warm-up set in again for the rest of the run, or MX_NEVER */
	int64_t total;  /* sampled CPU time */
	int64_t before; /* the part of that before the steady state */
	int64_t compiling;
	int64_t below_final;
} MxVerdict;

/** A method's CPU time below its final tier. */
typedef struct {
	uint32_t method;
	const MxProcess *process;
	int8_t final_tier;
	int64_t reached; /* when the first code of that tier with it was installed, or MX_NEVER */
	int64_t interpreted;
	int64_t compiled;
} MxLateMethod;

typedef struct {
	GArray *verdicts; /* MxVerdict, for each JVM with selected samples */
	GArray *late;     /* MxLateMethod, the most time first */
} MxWarmup;

MxWarmup *mx_warmup_find(MxAnalysis *analysis, const MxWork *work, GError **error);

void mx_warmup_free(MxWarmup *warmup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxWarmup, mx_warmup_free)
