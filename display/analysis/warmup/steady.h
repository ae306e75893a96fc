/* Judges whether and when each JVM was warm, by its code, or by its speed if it has spans. */
#pragma once

#include "display/analysis/warmup/plateau.h"
#include "display/analysis/warmup/speed.h"
#include "display/analysis/warmup/standing.h"

typedef enum {
	MX_FLAT,
	MX_WARMUP,
	MX_SLOWDOWN, /* it was faster before, or lost a plateau to a trap whose effect lasts */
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
	MxSpeed speed;       /* if it has a name, the plateaus' starts and ends are by this */
	int64_t code_steady; /* the start of the steady state by the code alone */
} MxVerdict;

/** Whether there is a JVM, or else nothing to judge by. Otherwise spans are all there is. */
bool mx_verdicts_need_history(const MxProfile *profile);

/**
 * An MxVerdict for each JVM with selected samples, and each other process with enough spans.
 * @history may be NULL, and is then made if it is needed.
 */
GArray *mx_verdicts_find(MxAnalysis *analysis, const MxJitHistory *history, GError **error);

/** The same under @selection (MxCondition), in place of that of @analysis. */
GArray *mx_verdicts_find_under(MxAnalysis *analysis, GPtrArray *selection,
			       const MxJitHistory *history, GError **error);

/**
 * When the last of the JVMs of @experiment, or of all if that is NULL, was steady. MX_NEVER if one
 * never was, or there is none. Those with under a tenth of the busiest's time are passed over.
 */
int64_t mx_verdicts_steady(const GArray *verdicts, const MxExperiment *experiment);
