#include "display/analysis/platform/figure.h"

#include <math.h>

#define FEWEST_STEPS 3
#define STANDARD_ERRORS 3

static bool is_higher(const MxFigure *figure, double value, bool is_brief)
{
	if (!figure->steps)
		return true;
	/* Of values that differ only by rounding, the first is the peak. */
	return is_brief == figure->peak_is_brief ? value > figure->peak * (1 + 1e-12) : !is_brief;
}

void mx_figure_add(MxFigure *figure, const MxUsageStep *step, size_t index, double part)
{
	double value = step->values[index], weight = step->weights[index] * part;

	if (isnan(value))
		return;
	if (is_higher(figure, value, step->is_brief)) {
		figure->peak = value;
		figure->peak_start = step->start;
		figure->peak_end = step->end;
		figure->peak_is_brief = step->is_brief;
	}
	figure->sum += value * weight;
	figure->squares += value * value * weight;
	figure->weight += weight;
	figure->steps++;
}

void mx_figure_merge(MxFigure *figure, const MxFigure *other)
{
	MxFigure sum = other->steps && is_higher(figure, other->peak, other->peak_is_brief)
			       ? *other
			       : *figure;

	sum.sum = figure->sum + other->sum;
	sum.squares = figure->squares + other->squares;
	sum.weight = figure->weight + other->weight;
	sum.steps = figure->steps + other->steps;
	*figure = sum;
}

double mx_figure_mean(const MxFigure *figure)
{
	return figure->weight > 0 ? figure->sum / figure->weight : NAN;
}

double mx_figure_peak(const MxFigure *figure)
{
	/* Brief steps can lift the mean above all the others. */
	return figure->steps ? fmax(figure->peak, mx_figure_mean(figure)) : NAN;
}

static double variance_of_mean(const MxFigure *figure)
{
	double mean = mx_figure_mean(figure);

	return fmax(figure->squares / figure->weight - mean * mean, 0) /
	       (double)(figure->steps - 1);
}

bool mx_figures_differ(const MxFigure *first, const MxFigure *second, double noise)
{
	if (MIN(first->steps, second->steps) < FEWEST_STEPS)
		return false;

	double a = mx_figure_mean(first), b = mx_figure_mean(second);
	double scatter = sqrt(variance_of_mean(first) + variance_of_mean(second));

	return fabs(a - b) > fmax(STANDARD_ERRORS * scatter, fmax(noise, 1e-9) * (a + b) / 2);
}

MxChart *mx_chart_new(size_t curves, int64_t start, int64_t end, size_t points)
{
	MxChart *chart = g_malloc0(sizeof(*chart) + curves * points * sizeof(MxFigure));

	*chart = (MxChart){ start, end, curves, .points = points };
	return chart;
}

int64_t mx_chart_time(const MxChart *chart, size_t point)
{
	return chart->start +
	       (int64_t)((__int128)(chart->end - chart->start) * point / chart->points);
}

void mx_chart_add(const MxUsageStep *step, void *context)
{
	MxChart *chart = context;
	size_t point = (__int128)MAX(step->start - chart->start, 0) * chart->points /
		       (chart->end - chart->start);

	for (; point < chart->points && mx_chart_time(chart, point) < step->end; point++) {
		int64_t shared = MIN(step->end, mx_chart_time(chart, point + 1)) -
				 MAX(step->start, mx_chart_time(chart, point));

		for (size_t i = 0; shared > 0 && i < chart->curves; i++)
			mx_figure_add(&chart->figures[i * chart->points + point], step, i,
				      (double)shared / (double)(step->end - step->start));
	}
}

MxChart *mx_usage_chart(MxUsage *usage, const GPtrArray *curves, int64_t start, int64_t end,
			size_t points, GError **error)
{
	g_autofree MxChart *chart = mx_chart_new(curves->len, start, end, points);
	g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(MxSpan));

	g_array_append_vals(spans, &(MxSpan){ usage->experiment, .first = start, end - 1 }, 1);
	return mx_usage_scan(usage, curves, spans, mx_chart_add, chart, error)
		       ? g_steal_pointer(&chart)
		       : NULL;
}
