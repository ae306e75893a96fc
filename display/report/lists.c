/* The reports that list what there is to select from. */
#include "display/filter/ranges.h"
#include "display/model/visibility.h"
#include "display/shell/command.h"

static MxTable *start_list(const MxCall *call, const MxColumn *columns, size_t count)
{
	MxTable *table = mx_table_new(call->command->name, MX_LAYOUT_LIST);

	mx_table_add_columns(table, columns, count);
	return table;
}

static MxTable *report_selectable(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "expid", .heading = "Exp", .type = MX_COLUMN_INTEGER },
		{ .key = "selected", .heading = "Sel" },
		{ .key = "total", .heading = "Total", .type = MX_COLUMN_INTEGER },
	};
	const MxSelectable *what = call->command->data;
	const MxCondition *selected = mx_analysis_selected(call->analysis, what->command);
	const GPtrArray *experiments = call->analysis->profile->experiments;
	MxTable *table = start_list(call, columns, G_N_ELEMENTS(columns));

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, experiment->number);
		mx_table_add_text(table, selected ? selected->text : "all");
		mx_table_add_number(table, what->count(experiment));
	}
	return table;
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

static MxTable *report_experiments(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "expid", .heading = "ID", .type = MX_COLUMN_INTEGER },
		{ .key = "selected", .heading = "Sel" },
		{ .key = "pid", .heading = "PID", .type = MX_COLUMN_INTEGER },
		{ .key = "name", .heading = "Experiment" },
	};
	const GPtrArray *experiments = call->analysis->profile->experiments;
	MxTable *table = start_list(call, columns, G_N_ELEMENTS(columns));

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, experiment->number);
		mx_table_add_text(table, "yes");
		mx_table_add_number(table, experiment->founder ? experiment->founder->info.pid : 0);
		mx_table_add_text(table, experiment->path);
	}
	return table;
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
		mx_table_add_text(table, mx_visibility_names[mx_object_visibility(call->analysis, i)]);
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

static MxTable *report_metrics(MxCall *call, G_GNUC_UNUSED GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "title", .heading = "Available metrics" },
		{ .key = "name", .heading = "Name" },
		{ .key = "current", .heading = "Current" },
		{ .key = "sort", .heading = "Sort" },
	};
	const MxAnalysis *analysis = call->analysis;
	g_autoptr(GArray) metrics = mx_metrics_available(analysis->profile);
	MxTable *table = start_list(call, columns, G_N_ELEMENTS(columns));
	const char *sorted = analysis->sort_reversed ? "reversed" : "yes";

	for (guint i = 0; i < metrics->len; i++) {
		const MxMetric *metric = &g_array_index(metrics, MxMetric, i);
		const MxMetric *current = mx_metrics_find(analysis->metrics, metric);
		g_autofree char *title = mx_metric_title(analysis->profile, metric);
		g_autofree char *name = mx_metric_spelling(analysis->profile, metric);
		g_autofree char *shown =
			current ? mx_metric_spelling(analysis->profile, current) : NULL;

		mx_table_add_row(table, NULL);
		mx_table_add_text(table, title);
		mx_table_add_text(table, name);
		mx_table_add_text(table, shown ?: "");
		mx_table_add_text(table, mx_metric_equal(metric, &analysis->sort) ? sorted : "");
	}
	return table;
}

const MxCommand mx_command_metric_list = {
	.name = "metric_list",
	.help = "List the metrics, and which are shown",
	.report = report_metrics,
};
