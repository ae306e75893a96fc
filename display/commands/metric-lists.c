/* The reports that list metrics. */
#include "display/commands/command.h"
#include "display/table/listing.h"

static void add_metric(MxTable *table, const MxAnalysis *analysis, const MxMetric *metric)
{
	g_autofree char *title = mx_metric_title(analysis->profile, metric);
	g_autofree char *name = mx_metric_spelling(analysis->profile, metric);

	mx_table_add_row(table, NULL);
	mx_table_add_text(table, title);
	mx_table_add_text(table, name);
}

static void add_sorting(MxTable *table, const MxAnalysis *analysis, bool sorts)
{
	mx_table_add_text(table, !sorts ? "" : analysis->sort_reversed ? "reversed" : "yes");
}

static MxTable *report_metrics(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "title", .heading = "Available metrics" },
		{ .key = "name", .heading = "Name" },
		{ .key = "current", .heading = "Current" },
		{ .key = "sort", .heading = "Sort" },
	};
	const MxAnalysis *analysis = call->analysis;
	g_autoptr(GArray) metrics = mx_analysis_metrics(analysis);
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < metrics->len; i++) {
		const MxMetric *metric = &g_array_index(metrics, MxMetric, i);
		const MxMetric *current = mx_metrics_find(analysis->metrics, metric);
		g_autofree char *shown =
			current ? mx_metric_spelling(analysis->profile, current) : NULL;

		add_metric(table, analysis, metric);
		mx_table_add_text(table, shown ?: "");
		add_sorting(table, analysis, mx_metric_equal(metric, &analysis->sort));
	}
	return table;
}

const MxCommand mx_command_metric_list = {
	.name = "metric_list",
	.help = "List the metrics, and which are shown",
	.report = report_metrics,
};

/* The user's metrics, as the reports of one kind show them. */
static MxTable *report_adapted_metrics(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "title", .heading = "Current metrics" },
		{ .key = "name", .heading = "Name" },
		{ .key = "sort", .heading = "Sort" },
	};
	const MxAnalysis *analysis = call->analysis;
	const MxListing listing = { analysis, .kind = *(const MxListingKind *)call->command->data };
	g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(MxMetric));
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);
	MxMetric sort = mx_listing_adapt(&listing, analysis->sort);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < analysis->metrics->len; i++) {
		MxMetric metric =
			mx_listing_adapt(&listing, g_array_index(analysis->metrics, MxMetric, i));

		if (mx_metrics_find(seen, &metric))
			continue;
		g_array_append_val(seen, metric);
		add_metric(table, analysis, &metric);
		add_sorting(table, analysis, mx_metric_equal(&metric, &sort));
	}
	return table;
}

const MxCommand mx_command_cmetric_list = {
	.name = "cmetric_list",
	.alias = "gmetric_list",
	.help = "List the metrics that callers-callees and calltree show",
	.data = &(const MxListingKind){ MX_LISTING_CALLS },
	.report = report_adapted_metrics,
};

const MxCommand mx_command_indx_metric_list = {
	.name = "indx_metric_list",
	.help = "List the metrics that index objects and groups show",
	.data = &(const MxListingKind){ MX_LISTING_GROUPS },
	.report = report_adapted_metrics,
};
