/*
 * Finds where a series of durations settles. It is cut at its change points in mean and variance,
 * as by Barrett et al. (OOPSLA 2017), and a segment is steady if it is as fast as the end of the
 * series.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MX_MAX_SPEED_POINTS 512

/** One span, or several that began at about one time. */
typedef struct {
	int64_t start;
	double value; /* the mean logarithm of their durations */
} MxSpeedPoint;

/** Stretches are from a first point up to, but without, a last. */
typedef struct {
	size_t first, last;
} MxPointRange;

typedef struct {
	MxPointRange steady; /* at the final speed */
	MxPointRange faster; /* a long one before that, or an empty one */
	bool counts;         /* the steady one is long enough, and level */
} MxSettling;

/** Judges @count @points, which last until @end. Speeds within @noise, a fraction, are equal. */
MxSettling mx_settling_find(const MxSpeedPoint *points, size_t count, int64_t end, double noise);
