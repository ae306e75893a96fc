/*
 * Change-point analysis of a series of samples, each in a class of a tree. Neighbouring segments
 * are merged from the bottom up, those that lose the least multinomial likelihood first, until all
 * neighbours are long enough and clearly differ. Each boundary then moves to its likeliest sample.
 */
#pragma once

#include "display/model/interrupt.h"
#include "display/model/tree.h"

typedef enum {
	MX_CHANGE_NO_TIER,
	MX_CHANGE_INTERPRETED,
	MX_CHANGE_BASELINE,
	MX_CHANGE_OPTIMIZED,
	MX_CHANGE_TIERS,
} MxChangeTier;

typedef struct {
	uint32_t offset; /* in its bin, in any unit */
	uint32_t class : 30;
	uint32_t tier : 2; /* MxChangeTier */
} MxObservation;

typedef struct {
	const MxTree *classes;       /* an observation is also in the ancestors of its class */
	MxObservation *observations; /* bin after bin */
	const size_t *starts;        /* of each bin among them, and last their number */
	size_t bins;
	size_t min_bins;         /* with observations, in a segment */
	double min_observations; /* likewise */
} MxObservationSeries;

/**
 * The first observation of each segment but the first, as indexes (size_t) in order. Reorders the
 * observations within a bin. Fails only if it is interrupted.
 */
GArray *mx_changes_find(const MxObservationSeries *series, const MxInterrupt *interrupt,
			GError **error);
