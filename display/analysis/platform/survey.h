/* All that the reports say of one machine's selected time, from one pass over its recording. */
#pragma once

#include "display/analysis/platform/figure.h"
#include "display/analysis/platform/limit.h"

/** A machine, and the times of it that are selected. */
typedef struct {
	MxUsage *usage;
	GArray *spans; /* MxSpan, in order, within the recording */
} MxScene;

/**
 * An MxScene for each experiment with platform data that @selection (MxCondition) does not rule
 * out as a whole. Fails if no experiment has such data, and warns of each other that has none.
 */
GArray *mx_scenes_find(MxAnalysis *analysis, const GPtrArray *selection, GError **error);

/** The selected part of the time from a mark to the next, or before the first. */
typedef struct {
	uint32_t mark;    /* from 1, or 0 */
	const char *name; /* or NULL */
	int64_t start, end;
	MxLimitTimes limits;
	MxFigure *figures;
} MxInterval;

/** A time throughout which a resource was saturated or idle. */
typedef struct {
	const MxLoadState *state;
	int64_t start, end;
	MxVerdict verdict;
} MxStretch;

typedef struct {
	MxScene scene;     /* borrowed */
	GPtrArray *curves; /* MxCurve; those that were asked for come first */
	size_t count;      /* of those */
	MxFigure *figures; /* for each of them */
	MxChart *chart;    /* NULL if none was asked for, or no time is selected */
	int64_t recorded;  /* of the selected time */

	/* The rest only if it judges. */
	MxLimitTimes limits;
	GArray *intervals; /* MxInterval */
	GArray *stretches; /* MxStretch, by start */
	/** The second with the most CPUs in use, or the row if that is longer. NAN for none. */
	double busiest;
	int64_t busiest_start, busiest_end;
} MxSurvey;

/** Measures @curves (MxCurve), and charts them in at most @points, which may be 0. */
MxSurvey *mx_survey_new(const MxScene *scene, const GPtrArray *curves, size_t points, bool judges,
			GError **error);

void mx_survey_free(MxSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxSurvey, mx_survey_free)
