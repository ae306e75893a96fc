/* Sums up the verdicts on runs of one command, which are the experiments of a group. */
#pragma once

#include "display/analysis/warmup/steady.h"

/** What is measured of each run. */
typedef enum {
	MX_RUN_STEADY, /* INT64_MAX if it never was */
	MX_RUN_CPU,    /* until then */
	MX_RUN_SPAN,   /* the duration of one at the final speed; empty unless all have one name */
	MX_RUN_MEASURES,
} MxRunMeasure;

typedef struct {
	uint32_t group;
	unsigned count;
	unsigned classes[MX_UNSTEADY + 1]; /* how many have each */
	const MxExperiment *typical;       /* has the median time to steady state */
	const char *span;                  /* or NULL */
	GArray *values[MX_RUN_MEASURES];   /* int64_t, in order */
} MxRuns;

/** An MxRuns for each group that has @verdicts on several experiments, all of one command. */
GArray *mx_runs_find(const MxProfile *profile, const GArray *verdicts);

/** The member of @all that is about @group, or NULL. */
const MxRuns *mx_runs_of_group(const GArray *all, uint32_t group);

/** The lower of the middle two of @values, if there are two. */
static inline int64_t mx_runs_median(const GArray *values)
{
	return g_array_index(values, int64_t, (values->len - 1) / 2);
}

/** The chance that equal programs' values lie so far apart, by Mann and Whitney's test. */
double mx_runs_chance(const GArray *first, const GArray *second);
