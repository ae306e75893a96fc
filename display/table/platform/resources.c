/* Each resource with its mean, its peak and a sparkline. */
#include "display/analysis/platform/definitions.h"
#include "display/table/format.h"
#include "display/table/platform/report.h"

static void add_picture(MxTable *table, const MxUsageSummary *summary, size_t index)
{
	g_autofree char *picture = mx_platform_draw(summary, index);

	mx_table_add_text(table, picture);
}

static void add_picture_column(MxTable *table, const GPtrArray *summaries)
{
	g_autofree char *axis =
		mx_platform_draw_axis(summaries->len == 1 ? summaries->pdata[0] : NULL);

	mx_table_add_columns(table, &(MxColumn){ .key = "picture", .heading = axis }, 1);
}

static void add_resource(MxTable *table, const MxUsageSummary *summary, size_t index)
{
	const MxCurve *curve = summary->curves->pdata[index];
	const MxCurveStats *stats = &summary->stats[index];
	bool has_peak = stats->steps && stats->peak > 0;

	mx_platform_start_row(table, summary->machine.usage, curve->dimension);
	mx_table_add_text(table, curve->name);
	mx_table_add_text(table, curve->device);
	mx_table_add_text(table, curve->title);
	mx_table_add_text(table, mx_dimension_unit(curve->dimension));
	mx_table_add_real(table, mx_curve_stats_mean(stats));
	mx_table_add_real(table, mx_curve_stats_peak(stats));
	mx_platform_add_range(table, stats->peak_start, has_peak ? stats->peak_end : 0);
	mx_table_add_text(table, curve->unavailable);
}

void mx_platform_list_resources(const MxPlatformReport *report, MxTable *table,
				const GPtrArray *summaries)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ .key = "device" },
		{ "title", .heading = "Resource" },
		{ .key = "unit" },
		{ "mean", "Mean", MX_COLUMN_REAL, .dimension = MX_IN_THAT_OF_ROW },
		{ "peak", "Peak", MX_COLUMN_REAL, .dimension = MX_IN_THAT_OF_ROW },
		{ "peak_at", .heading = "Peak at" },
		{ .key = "unavailable" },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (report->for_people)
		add_picture_column(table, summaries);
	for (guint i = 0; i < summaries->len; i++) {
		const MxUsageSummary *summary = summaries->pdata[i];

		for (size_t j = 0; j < summary->count; j++) {
			if (report->for_people && ((MxCurve *)summary->curves->pdata[j])->device)
				continue;
			add_resource(table, summary, j);
			if (report->for_people)
				add_picture(table, summary, j);
		}
	}
}

static void add_device_columns(MxTable *table, const MxCurveGroup *group,
			       const GPtrArray *summaries)
{
	static const char *const nouns[] = {
		[MX_DEVICE_CPU] = "CPU",       [MX_DEVICE_NODE] = "Node",
		[MX_DEVICE_DISK] = "Disk",     [MX_DEVICE_INTERFACE] = "Interface",
		[MX_DEVICE_SOCKET] = "Socket",
	};

	mx_table_add_columns(table, &(MxColumn){ "device", .heading = nouns[group->kind] }, 1);
	for (const MxCurveDefinition *definition = group->definitions; definition->name;
	     definition++) {
		MxColumn column = { definition->name, definition->heading, MX_COLUMN_REAL,
				    .dimension = definition->dimension };

		if (definition->heading && *definition->heading)
			mx_table_add_columns(table, &column, 1);
		column.heading = "Peak";
		if (definition == group->definitions)
			mx_table_add_columns(table, &column, 1);
	}
	add_picture_column(table, summaries);
	mx_table_set_title(table, "Means by device, with the peak and the course of \"%s\"%s",
			   group->definitions->heading,
			   group->definitions->is_of_link ? ", or else of the traffic" : "");
}

/* The curves of a device follow each other, from @first. */
static void add_device(MxTable *table, const MxUsageSummary *summary, size_t first)
{
	const MxCurve *const *curves = (const MxCurve **)summary->curves->pdata;
	size_t drawn = first;

	mx_platform_start_row(table, summary->machine.usage, MX_IN_NOTHING);
	mx_table_add_text(table, curves[first]->device);
	for (size_t i = first; i < summary->count && curves[i]->device == curves[first]->device &&
			       curves[i]->kind == curves[first]->kind;
	     i++) {
		if (*mx_curve_definition(curves[i])->heading)
			mx_table_add_real(table, mx_curve_stats_mean(&summary->stats[i]));
		if (i == first)
			mx_table_add_real(table, mx_curve_stats_peak(&summary->stats[i]));
		if (curves[first]->unavailable &&
		    g_str_equal(curves[i]->name, "network.throughput"))
			drawn = i;
	}
	add_picture(table, summary, drawn);
}

static void list_devices(MxTable *table, const MxCurveGroup *group, const GPtrArray *summaries)
{
	add_device_columns(table, group, summaries);
	for (guint i = 0; i < summaries->len; i++) {
		const MxUsageSummary *summary = summaries->pdata[i];

		for (size_t j = 0; j < summary->count; j++) {
			const MxCurve *curve = summary->curves->pdata[j];

			if (curve->device && mx_curve_definition(curve) == group->definitions)
				add_device(table, summary, j);
		}
	}
}

MxTable *mx_platform_resources(const MxPlatformReport *report, GError **error)
{
	g_autoptr(GPtrArray) summaries = mx_platform_measure(report, false, error);

	if (!summaries)
		return NULL;

	MxTable *table = mx_platform_start_list(report, NULL, NULL);

	mx_platform_list_resources(report, table, summaries);
	for (const MxCurveGroup *group = mx_curve_groups; group->resource; group++)
		if (report->for_people && group->kind)
			list_devices(mx_platform_start_list(report, table, "devices"), group,
				     summaries);
	return table;
}
