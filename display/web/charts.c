/* The curves of the whole machine, for page/timeline/platform.js. A server takes `from` and `to`.
 */
#include <math.h>

#include "display/analysis/platform/stats.h"
#include "display/table/format.h"
#include "display/web/classes.h"
#include "display/web/column.h"
#include "display/web/request.h"

#define SERVED_POINTS 600
#define FILE_POINTS 2000
/* A value is sent as this many parts of the curve's highest, plus one. 0 is a gap. */
#define STEPS 1e6

static json_t *pack_values(const MxChart *chart, size_t curve,
			   double (*value_of)(const MxCurveStats *), double highest)
{
	g_autoptr(GString) column = g_string_new(NULL);

	for (size_t i = 0; i < chart->points; i++) {
		double value = value_of(mx_chart_at(chart, curve, i));

		mx_column_add(column, !isfinite(value) ? 0
				      : value > 0      ? 1 + llround(value / highest * STEPS)
						       : 1);
	}
	return mx_column_pack(column, false);
}

static void add_curve(json_t *list, const MxChart *chart, size_t index, const MxCurve *curve,
		      uint32_t experiment)
{
	double highest = 0;

	for (size_t i = 0; i < chart->points; i++) {
		const MxCurveStats *figure = mx_chart_at(chart, index, i);
		double value = fmax(mx_curve_stats_mean(figure), mx_curve_stats_peak(figure));

		if (isfinite(value))
			highest = fmax(highest, value);
	}
	json_array_append_new(
		list, json_pack("{ss so ss si sf sb sf sI sI so so}", "title", curve->title,
				"resource", mx_resource_kind_json(curve->resource), "unit",
				mx_dimension_unit(curve->dimension), "experiment", experiment,
				"ceiling", isfinite(curve->ceiling) ? curve->ceiling : 0,
				"headline", curve->is_headline, "highest", highest, "from",
				chart->start, "to", chart->end, "means",
				pack_values(chart, index, mx_curve_stats_mean, highest), "peaks",
				pack_values(chart, index, mx_curve_stats_peak, highest)));
}

static bool add_experiment(json_t *list, const MxRequest *request, const MxExperiment *experiment,
			   int64_t from, int64_t to, GError **error)
{
	MxUsage *usage = mx_usage_of(request->analysis, experiment, error);
	g_autoptr(GPtrArray) curves = g_ptr_array_new();

	if (!usage)
		return false;
	for (size_t i = 0; i < usage->machine_curves; i++)
		if (!((const MxCurve *)usage->curves->pdata[i])->unavailable)
			g_ptr_array_add(curves, usage->curves->pdata[i]);

	/* Points finer than the readings keep the edges of those where they are. */
	int64_t points = MIN(request->for_file ? FILE_POINTS : SERVED_POINTS, to - from);
	g_autofree MxChart *chart = mx_usage_chart(usage, curves, from, to, points, error);

	for (guint i = 0; chart && i < curves->len; i++)
		add_curve(list, chart, i, curves->pdata[i], experiment->number);
	return chart;
}

json_t *mx_answer_charts(const MxRequest *request, GError **error)
{
	const GPtrArray *experiments = request->analysis->profile->experiments;
	json_auto_t *list = json_array();
	int64_t from, to;

	if (!mx_request_window(request, &from, &to, error))
		return NULL;
	for (guint i = 0; i < experiments->len; i++)
		if (mx_experiment_has_usage(experiments->pdata[i]) &&
		    !add_experiment(list, request, experiments->pdata[i], from, to, error))
			return NULL;
	return json_pack("{sO}", "curves", list);
}
