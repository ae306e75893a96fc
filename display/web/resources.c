/*
 * The machines of platform recordings: what they are made of, the verdicts of `platform`, and each
 * curve in bins of whole readings, from which the page takes means and peaks.
 */
#include <math.h>

#include "common/base/units.h"
#include "display/analysis/platform/summary.h"
#include "display/query/sides.h"
#include "display/table/format.h"
#include "display/table/json.h"
#include "display/web/classes.h"
#include "display/web/request.h"

#define MAX_MACHINES 16
#define SERVED_BINS 120
/* A single file holds about so many values, so that short recordings have every reading. */
#define FILE_VALUES 30000
#define FEWEST_BINS 12
#define MAX_INTERVALS 200

/* Of the curves of devices, those that the topology shows. */
static const char *const device_curves[] = {
	"cpu.busy",     "cpu.frequency",  "memory.used",      "memory.total",
	"disk.busy",    "disk.read",      "disk.write",       "network.busy",
	"network.sent", "hardware.power", "network.received", NULL,
};

typedef struct {
	size_t curves;
	int64_t width;   /* after which a reading starts a new bin */
	GArray *windows; /* MxWindow, of each bin */
	GArray *figures; /* MxCurveStats, bin after bin */
} Bins;

static void add_step(const MxUsageStep *step, void *bins)
{
	Bins *self = bins;
	MxWindow *windows = (MxWindow *)self->windows->data;
	guint count = self->windows->len;

	if (!count || step->start - windows[count - 1].first >= self->width) {
		g_array_append_vals(self->windows, &(MxWindow){ .first = step->start }, 1);
		g_array_set_size(self->figures, ++count * self->curves);
	}
	g_array_index(self->windows, MxWindow, count - 1).last = step->end - 1;
	for (size_t i = 0; i < self->curves; i++)
		mx_curve_stats_add(
			&g_array_index(self->figures, MxCurveStats, (count - 1) * self->curves + i),
			step, i, 1);
}

static void append_real(GString *text, double real)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	if (isfinite(real))
		g_string_append(text, g_ascii_formatd(digits, sizeof(digits), "%.6g", real));
	g_string_append_c(text, ',');
}

/* Each list has a number and a comma for a bin. A mean is left out in a gap, a weight where it is
 * the bin's seconds, and a peak where it is the mean. The peak of brief readings is negative. */
static json_t *describe_values(const Bins *bins, size_t curve)
{
	g_autoptr(GString) means = g_string_new(NULL);
	g_autoptr(GString) weights = g_string_new(NULL);
	g_autoptr(GString) peaks = g_string_new(NULL);

	for (guint i = 0; i < bins->windows->len; i++) {
		const MxCurveStats *figure =
			&g_array_index(bins->figures, MxCurveStats, i * bins->curves + curve);
		const MxWindow *window = &g_array_index(bins->windows, MxWindow, i);
		double seconds = mx_seconds(window->last + 1 - window->first);
		bool is_plain = !figure->steps || fabs(figure->weight - seconds) < 1e-9 * seconds;

		append_real(means, mx_curve_stats_mean(figure));
		append_real(weights, is_plain ? NAN : figure->weight);
		append_real(peaks, figure->peak_is_brief ? -1
				   : figure->steps > 1   ? figure->peak
							 : NAN);
	}
	return json_pack("{ssssss}", "means", means->str, "weights", weights->str, "peaks",
			 peaks->str);
}

static json_t *describe_curve(const MxCurve *curve, const Bins *bins, size_t index)
{
	json_t *described = json_pack(
		"{ss ss so ss so* sf sb so*}", "name", curve->name, "title", curve->title,
		"resource", mx_resource_kind_json(curve->resource), "unit",
		mx_dimension_unit(curve->dimension), "device",
		curve->device ? mx_json_text(curve->device) : NULL, "ceiling",
		isfinite(curve->ceiling) ? curve->ceiling : 0, "headline", curve->is_headline,
		"unavailable", curve->unavailable ? mx_json_text(curve->unavailable) : NULL);

	json_object_update_new(described, describe_values(bins, index));
	return described;
}

static GPtrArray *choose_curves(const MxUsage *usage)
{
	GPtrArray *curves = g_ptr_array_new();

	for (guint i = 0; i < usage->curves->len; i++) {
		MxCurve *curve = usage->curves->pdata[i];

		if (!curve->device || g_strv_contains(device_curves, curve->name))
			g_ptr_array_add(curves, curve);
	}
	return curves;
}

static int64_t choose_width(const MxMachineSelection *scene, int64_t bins)
{
	const MxWindow *windows = (MxWindow *)scene->windows->data;
	guint count = scene->windows->len;
	int64_t width = count ? (windows[count - 1].last - windows[0].first) / bins : 0;

	return width > scene->usage->interval ? width : 0;
}

/* @values are those that a single file may spend on it, or 0 for a server. */
static json_t *describe_machine(const MxMachineSelection *scene, size_t values, GError **error)
{
	g_autoptr(GPtrArray) curves = choose_curves(scene->usage);
	g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(MxWindow));
	g_autoptr(GArray) figures = g_array_new(FALSE, TRUE, sizeof(MxCurveStats));
	int64_t most = values ? (int64_t)MAX(values / curves->len, FEWEST_BINS) : SERVED_BINS;
	Bins bins = { curves->len, choose_width(scene, most), windows, figures };

	if (!mx_usage_scan(scene->usage, curves, scene->windows, add_step, &bins, error))
		return NULL;

	json_t *times = json_array(), *described = json_array();

	for (guint i = 0; i < windows->len; i++) {
		const MxWindow *window = &g_array_index(windows, MxWindow, i);

		json_array_append_new(times, json_pack("[II]", (json_int_t)window->first,
						       (json_int_t)window->last + 1));
	}
	for (guint i = 0; i < curves->len; i++)
		json_array_append_new(described, describe_curve(curves->pdata[i], &bins, i));
	return json_pack("{sisIsoso}", "expid", scene->usage->experiment->number, "width",
			 (json_int_t)bins.width, "bins", times, "curves", described);
}

static json_t *describe_machines(const MxRequest *request, GError **error)
{
	MxAnalysis *analysis = request->analysis;
	g_autoptr(GPtrArray) selection = mx_side_selection(analysis, mx_side_count(analysis) - 1);
	g_autoptr(GArray) scenes = mx_machines_select(analysis, selection, error);
	guint count = scenes ? MIN(scenes->len, MAX_MACHINES) : 0;
	json_auto_t *machines = scenes ? json_array() : NULL;

	for (guint i = 0; i < count; i++)
		if (json_array_append_new(
			    machines,
			    describe_machine(&g_array_index(scenes, MxMachineSelection, i),
					     request->for_file ? FILE_VALUES / count : 0, error)))
			return NULL;
	return json_incref(machines);
}

json_t *mx_answer_resources(const MxRequest *request, GError **error)
{
	json_auto_t *machines = describe_machines(request, error);
	json_auto_t *brief =
		machines ? mx_request_report(request, "platform", NULL, MAX_INTERVALS, error)
			 : NULL;
	json_t *topology =
		brief ? mx_request_report(request, "platform", "topology", 0, error) : NULL;

	json_object_del(brief, "rows");
	return topology ? json_pack("{sOsOso}", "machines", machines, "brief", brief, "topology",
				    topology)
			: NULL;
}
