/* The reports that list what there is to select from. */
#include "display/filter/ranges.h"
#include "display/query/visibility.h"
#include "display/table/listing.h"

static MxTable *start_list(const MxCall *call, const MxColumn *columns, size_t count)
{
	MxTable *table = mx_table_new(call->command->name, MX_LAYOUT_LIST);

	mx_table_add_columns(table, columns, count);
	return table;
}

/* A row for each experiment: its number, what of it is selected, and one more number. */
typedef struct {
	const char *id_heading;
	const char *key, *heading;
	int64_t (*number)(const MxExperiment *experiment);
	bool with_path;
} ExperimentList;

static MxTable *list_experiments(const MxCall *call, const ExperimentList *list,
				 const char *selected)
{
	const MxColumn columns[] = {
		{ .key = "expid", .heading = list->id_heading, .type = MX_COLUMN_INTEGER },
		{ .key = "selected", .heading = "Sel" },
		{ .key = list->key, .heading = list->heading, .type = MX_COLUMN_INTEGER },
		{ .key = "name", .heading = "Experiment" },
	};
	const GPtrArray *experiments = call->analysis->profile->experiments;
	MxTable *table = start_list(call, columns, G_N_ELEMENTS(columns) - !list->with_path);

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, experiment->number);
		mx_table_add_text(table, selected);
		mx_table_add_number(table, list->number(experiment));
		if (list->with_path)
			mx_table_add_text(table, experiment->path);
	}
	return table;
}

static MxTable *report_selectable(MxCall *call, G_GNUC_UNUSED GError **error)
{
	const MxSelectable *what = call->command->data;
	const MxCondition *selected = mx_analysis_selected(call->analysis, what->command);

	return list_experiments(call,
				&(ExperimentList){ "Exp", "total", "Total", what->count, false },
				selected ? selected->text : "all");
}

const MxCommand mx_command_thread_list = {
	.name = "thread_list",
	.help = "Show how many threads there are and which are selected",
	.data = &mx_selectable_threads,
	.report = report_selectable,
};

const MxCommand mx_command_lwp_list = {
	.name = "lwp_list",
	.help = "Show how many kernel threads there are and which are selected",
	.data = &mx_selectable_lwps,
	.report = report_selectable,
};

const MxCommand mx_command_cpu_list = {
	.name = "cpu_list",
	.help = "Show how many CPUs there are and which are selected",
	.data = &mx_selectable_cpus,
	.report = report_selectable,
};

const MxCommand mx_command_sample_list = {
	.name = "sample_list",
	.help = "Show how many periods there are and which are selected",
	.data = &mx_selectable_periods,
	.report = report_selectable,
};

static int64_t founder_pid(const MxExperiment *experiment)
{
	return experiment->founder ? experiment->founder->info.pid : 0;
}

static MxTable *report_experiments(MxCall *call, G_GNUC_UNUSED GError **error)
{
	return list_experiments(call, &(ExperimentList){ "ID", "pid", "PID", founder_pid, true },
				"yes");
}

const MxCommand mx_command_experiment_list = {
	.name = "experiment_list",
	.alias = "exp_list",
	.help = "List the experiments",
	.report = report_experiments,
};

static MxTable *report_objects(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "selected", .heading = "Sel" },
		{ .key = "name", .heading = "Load Object" },
		{ .key = "index", .heading = "Index", .type = MX_COLUMN_INTEGER },
		{ .key = "path", .heading = "Path" },
	};
	const MxCatalog *catalog = call->analysis->profile->catalog;
	MxTable *table = start_list(call, columns, G_N_ELEMENTS(columns));

	for (guint i = 0; i < catalog->objects->len; i++) {
		const MxObject *object = mx_object(catalog, i);

		mx_table_add_row(table, NULL);
		mx_table_add_text(table,
				  mx_visibility_names[mx_object_visibility(call->analysis, i)]);
		mx_table_add_printf(table, object->module ? "<%s>" : "%s", object->name);
		mx_table_add_number(table, i);
		mx_table_add_text(table, object->path);
	}
	return table;
}

const MxCommand mx_command_object_list = {
	.name = "object_list",
	.help = "List the load objects",
	.report = report_objects,
};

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
	MxTable *table = start_list(call, columns, G_N_ELEMENTS(columns));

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
	MxTable *table = start_list(call, columns, G_N_ELEMENTS(columns));
	MxMetric sort = mx_listing_adapt(&listing, analysis->sort);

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
	.generation = 2,
	.data = &(const MxListingKind){ MX_LISTING_CALLS },
	.report = report_adapted_metrics,
};

const MxCommand mx_command_indx_metric_list = {
	.name = "indx_metric_list",
	.help = "List the metrics that index objects and groups show",
	.generation = 2,
	.data = &(const MxListingKind){ MX_LISTING_GROUPS },
	.report = report_adapted_metrics,
};
