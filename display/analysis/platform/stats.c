#include "display/analysis/platform/stats.h"

#include <math.h>

#define FEWEST_STEPS 3
#define STANDARD_ERRORS 3

static bool is_higher(const MxCurveStats *stats, double value, bool is_brief)
{
	if (!stats->steps)
		return true;
	/* Of values that differ only by rounding, the first is the peak. */
	return is_brief == stats->peak_is_brief ? value > stats->peak * (1 + 1e-12) : !is_brief;
}

void mx_curve_stats_add(MxCurveStats *stats, const MxUsageStep *step, size_t index, double part)
{
	double value = step->values[index], weight = step->weights[index] * part;

	if (isnan(value))
		return;
	if (is_higher(stats, value, step->is_brief)) {
		stats->peak = value;
		stats->peak_start = step->start;
		stats->peak_end = step->end;
		stats->peak_is_brief = step->is_brief;
	}
	stats->sum += value * weight;
	stats->squares += value * value * weight;
	stats->weight += weight;
	stats->steps++;
}

void mx_curve_stats_merge(MxCurveStats *stats, const MxCurveStats *other)
{
	MxCurveStats sum = other->steps && is_higher(stats, other->peak, other->peak_is_brief)
				   ? *other
				   : *stats;

	sum.sum = stats->sum + other->sum;
	sum.squares = stats->squares + other->squares;
	sum.weight = stats->weight + other->weight;
	sum.steps = stats->steps + other->steps;
	*stats = sum;
}

double mx_curve_stats_mean(const MxCurveStats *stats)
{
	return stats->weight > 0 ? stats->sum / stats->weight : NAN;
}

double mx_curve_stats_peak(const MxCurveStats *stats)
{
	/* Brief steps can lift the mean above all the others. */
	return stats->steps ? fmax(stats->peak, mx_curve_stats_mean(stats)) : NAN;
}

static double variance_of_mean(const MxCurveStats *stats)
{
	double mean = mx_curve_stats_mean(stats);

	return fmax(stats->squares / stats->weight - mean * mean, 0) / (double)(stats->steps - 1);
}

bool mx_curve_stats_differ(const MxCurveStats *first, const MxCurveStats *second, double noise)
{
	if (MIN(first->steps, second->steps) < FEWEST_STEPS)
		return false;

	double a = mx_curve_stats_mean(first), b = mx_curve_stats_mean(second);
	double scatter = sqrt(variance_of_mean(first) + variance_of_mean(second));

	return fabs(a - b) > fmax(STANDARD_ERRORS * scatter, fmax(noise, 1e-9) * (a + b) / 2);
}

MxChart *mx_chart_new(size_t curves, int64_t start, int64_t end, size_t points)
{
	MxChart *chart = g_malloc0(sizeof(*chart) + curves * points * sizeof(MxCurveStats));

	*chart = (MxChart){ start, end, curves, .points = points };
	return chart;
}

static int64_t start_of(const MxChart *chart, size_t point)
{
	return chart->start +
	       (int64_t)((__int128)(chart->end - chart->start) * point / chart->points);
}

void mx_chart_add(const MxUsageStep *step, void *context)
{
	MxChart *chart = context;
	size_t point = (__int128)MAX(step->start - chart->start, 0) * chart->points /
		       (chart->end - chart->start);

	for (; point < chart->points && start_of(chart, point) < step->end; point++) {
		int64_t shared = MIN(step->end, start_of(chart, point + 1)) -
				 MAX(step->start, start_of(chart, point));

		for (size_t i = 0; shared > 0 && i < chart->curves; i++)
			mx_curve_stats_add(&chart->stats[i * chart->points + point], step, i,
					   (double)shared / (double)(step->end - step->start));
	}
}

MxChart *mx_usage_chart(MxUsage *usage, const GPtrArray *curves, int64_t start, int64_t end,
			size_t points, GError **error)
{
	g_autofree MxChart *chart = mx_chart_new(curves->len, start, end, points);
	g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(MxWindow));

	g_array_append_vals(windows, &(MxWindow){ usage->experiment, .first = start, end - 1 }, 1);
	return mx_usage_scan(usage, curves, windows, mx_chart_add, chart, error)
		       ? g_steal_pointer(&chart)
		       : NULL;
}
