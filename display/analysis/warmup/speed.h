/* Judges each process's speed over time, by the selected spans that stand for its work. */
#pragma once

#include "display/query/analysis.h"

/** A stretch of the run, and the median duration of the spans that began in it. */
typedef struct {
	int64_t start, end; /* the start is MX_NEVER if there is none */
	int64_t duration;
} MxPace;

typedef struct {
	const char *name; /* of the spans; NULL if the process has too few */
	size_t count;
	int64_t first;  /* the duration of the first */
	bool is_steady; /* for long enough */
	MxPace before;  /* all up to the next */
	MxPace final;
	MxPace after;  /* a last stretch at another speed */
	MxPace faster; /* a long one before */
} MxSpeed;

/** An MxSpeed for each process. Free with g_free(). */
MxSpeed *mx_speeds_find(MxAnalysis *analysis, GError **error);
