/* Means and peaks of curves. */
#pragma once

#include "display/analysis/platform/usage.h"

/** Zeroed, it has seen nothing. */
typedef struct {
	double sum, squares, weight;
	uint64_t steps;
	double peak;
	int64_t peak_start, peak_end;
	bool peak_is_brief;
} MxCurveStats;

/** Counts @part, from 0 to 1, of @step of the curve at @index. */
void mx_curve_stats_add(MxCurveStats *stats, const MxUsageStep *step, size_t index, double part);

void mx_curve_stats_merge(MxCurveStats *stats, const MxCurveStats *other);

/** NAN without data. */
double mx_curve_stats_mean(const MxCurveStats *stats);

/** The highest step, not counting brief ones if there are others; or NAN. */
double mx_curve_stats_peak(const MxCurveStats *stats);

/** Whether the means differ by more than the steps' scatter explains, and by more than @noise. */
bool mx_curve_stats_differ(const MxCurveStats *first, const MxCurveStats *second, double noise);

/** Statistics for each curve in equal parts of a stretch of time. */
typedef struct {
	int64_t start, end;
	size_t curves, points;
	MxCurveStats stats[]; /* curve after curve */
} MxChart;

/** @end is after @start, and @points at least 1. Free with g_free(). */
MxChart *mx_chart_new(size_t curves, int64_t start, int64_t end, size_t points);

static inline const MxCurveStats *mx_chart_at(const MxChart *chart, size_t curve, size_t point)
{
	return &chart->stats[curve * chart->points + point];
}

/** An MxUsageFunc whose @context is a chart. Its curves are the step's first. */
void mx_chart_add(const MxUsageStep *step, void *context);

/** Charts @curves (MxCurve) from @start up to @end, whatever is selected. Free with g_free(). */
MxChart *mx_usage_chart(MxUsage *usage, const GPtrArray *curves, int64_t start, int64_t end,
			size_t points, GError **error);
