/* Judges whether and when each JVM was warm. */
#pragma once

#include "display/analysis/warmup/plateau.h"
#include "display/analysis/warmup/standing.h"

typedef enum {
	MX_FLAT,
	MX_WARMUP,
	MX_SLOWDOWN, /* an earlier plateau was lost to a trap, whose effect lasts */
	MX_STUCK,    /* steady, but much of the time stays below the top tier */
	MX_UNSTEADY,
} MxVerdictClass;

extern const char *const mx_verdict_class_names[];

/** Of selected samples. */
typedef struct {
	const MxProcess *process;
	MxVerdictClass class;
	bool compiled;     /* it has compilations, selected or not */
	MxPlateau steady;  /* the last that counts */
	MxPlateau earlier; /* the one before it */
	int64_t total;     /* sampled CPU time */
	int64_t before;    /* the part of that before the steady state */
	int64_t java;      /* the part of all that votes */
	int64_t compiling;
	int64_t below_final;
} MxVerdict;

/** An MxVerdict for each JVM with selected samples. */
GArray *mx_verdicts_find(MxAnalysis *analysis, const MxJitHistory *history, GError **error);

/**
 * When the last of the JVMs of @experiment, or of all if that is NULL, was steady. MX_NEVER if one
 * never was, or there is none. Those with under a tenth of the busiest's time are passed over.
 */
int64_t mx_verdicts_steady(const GArray *verdicts, const MxExperiment *experiment);
