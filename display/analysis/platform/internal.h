/* What the making and the scanning of curves share. */
#pragma once

#include "display/analysis/platform/definitions.h"

typedef double MxRows[MX_MAX_PLATFORM_ROWS];

/** A recorded series, or the sum of several. Curves share it, so a block decodes it once. */
typedef struct MxSum MxSum;

struct MxSum {
	int series; /* or -1 if it has @parts */
	MxSum *parts[MX_MAX_TERMS];
	bool may_lack;  /* a gap counts as 0 among other parts */
	uint64_t block; /* whose rows it has */
	double *rows;
};

/** What one device gives to a curve. */
typedef struct {
	MxSum *terms, *per;
	double factor;
} MxCurveInput;

typedef struct {
	MxCurve public;
	const MxCurveDefinition *definition;
	GArray *inputs; /* MxCurveInput */
	uint64_t block; /* whose rows it has */
	double *values, *weights;
} MxMadeCurve;

typedef struct {
	MxUsage public;
	MxAnalysis *analysis;
	GHashTable *sums;   /* MxSum, by its terms and instance */
	GHashTable *curves; /* MxCurve, by its name and device */
	bool is_damaged;

	/* The latest block. Its number is from 1. */
	uint64_t block;
	size_t rows;
	int64_t starts[MX_MAX_PLATFORM_ROWS], ends[MX_MAX_PLATFORM_ROWS];
	MxRows seconds;
} MxOpenUsage;

/** Fills the curves and devices of @usage. */
void mx_usage_make_curves(MxOpenUsage *usage);

void mx_usage_free_curves(MxOpenUsage *usage);

/** Warns of the first damage. */
void mx_usage_note_damage(MxOpenUsage *usage, uint64_t bytes);
