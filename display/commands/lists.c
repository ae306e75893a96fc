/* The reports that list what there is to select from. */
#include "display/analysis/select/ranges.h"
#include "display/commands/command.h"
#include "display/query/scan.h"
#include "display/query/visibility.h"
#include "display/table/groups.h"

static MxTable *start_list(const MxColumn *columns, size_t count)
{
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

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
	MxTable *table = start_list(columns, G_N_ELEMENTS(columns) - !list->with_path);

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

static MxTable *report_selectable(MxCall *call, GError **error)
{
	const MxSelectable *what = call->command->data;
	const MxCondition *selected = mx_analysis_selected(call->analysis, what->command);

	/* Where some CPUs were offline, only the samples tell how far the others' numbers go. */
	if (what == &mx_selectable_cpus && !mx_scan_rest(call->analysis, error))
		return NULL;
	return list_experiments(call,
				&(ExperimentList){ "Exp", "total", "Total", what->count, false },
				selected ? selected->text : "all");
}

const MxCommand mx_command_thread_list = {
	.section = "Lists",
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
	MxTable *table = start_list(columns, G_N_ELEMENTS(columns));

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

static MxTable *report_indxobj_list(MxCall *call, G_GNUC_UNUSED GError **error)
{
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Index Object Types Available:");
	return mx_table_list_indexes(table, call->analysis);
}

const MxCommand mx_command_indxobj_list = {
	.name = "indxobj_list",
	.help = "List the index objects",
	.report = report_indxobj_list,
};
