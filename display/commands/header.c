/* The reports that say what was recorded, and how. */
#include <inttypes.h>

#include "common/base/units.h"
#include "display/analysis/platform/usage.h"
#include "display/commands/lookup.h"
#include "display/query/query.h"
#include "display/query/sides.h"
#include "display/table/cells.h"

static void add_host(MxTable *table, const MxManifest *manifest)
{
	mx_table_add_printf(table, "%s (%s, %s)", manifest->host, manifest->architecture,
			    manifest->kernel);
}

static void add_start(MxTable *table, const MxManifest *manifest)
{
	g_autoptr(GDateTime) start =
		g_date_time_new_from_unix_local(manifest->realtime_ns / MX_SECOND);
	g_autofree char *text = start ? g_date_time_format(start, "%F %T %z") : NULL;

	mx_table_add_text(table, text ?: "unknown");
}

static void add_ending(MxTable *table, const MxExperiment *experiment)
{
	if (!experiment->finished)
		mx_table_add_text(table, "the experiment is unfinished");
	else if (experiment->end.signal)
		mx_table_add_printf(table, "killed by signal %" PRIu64, experiment->end.signal);
	else if (experiment->end.exit_status >= 0)
		mx_table_add_printf(table, "exit status %" PRId64, experiment->end.exit_status);
	else if (!experiment->process_count && mx_experiment_has_usage(experiment))
		mx_table_add_text(table, "the recording was stopped");
	else
		mx_table_add_text(table, "the recording ended before the program");
}

static void add_settings(MxTable *table, const MxManifest *manifest)
{
	mx_table_add_printf(table, "%s%s, %s kernel frames", manifest->capture,
			    manifest->attached ? ", attached" : "",
			    manifest->kernel_frames ? "with" : "without");
	mx_table_add_number(table, manifest->interval_ns / MX_MICROSECOND);
	mx_table_add_number(table, manifest->period_ns);
	mx_table_add_text(table, manifest->follow);
	mx_table_add_text(table, manifest->archive);
}

static void add_remarks(MxTable *table, const MxExperiment *experiment, const GPtrArray *problems)
{
	g_autoptr(GPtrArray) comments = g_ptr_array_new();
	g_autoptr(GPtrArray) marks = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) notes = g_ptr_array_new();
	g_autoptr(GPtrArray) warnings = g_ptr_array_new();

	for (char **comment = experiment->manifest->comments; *comment; comment++)
		g_ptr_array_add(comments, *comment);
	for (guint i = 0; i < experiment->marks->len; i++) {
		const MxMarkRecord *mark = &g_array_index(experiment->marks, MxMarkRecord, i);

		g_ptr_array_add(marks,
				g_strdup_printf("%.3f s %s", mx_seconds(mark->time), mark->name));
	}
	if (mx_experiment_has_usage(experiment))
		g_ptr_array_add(notes, "it has platform data, which 'platform' shows");
	g_ptr_array_extend(notes, experiment->notes, NULL, NULL);
	g_ptr_array_extend(warnings, experiment->warnings, NULL, NULL);
	g_ptr_array_extend(warnings, (GPtrArray *)problems, NULL, NULL);
	mx_table_add_lines(table, comments);
	mx_table_add_lines(table, marks);
	mx_table_add_lines(table, notes);
	mx_table_add_lines(table, warnings);
	mx_table_add_lines(table, experiment->damage);
}

/* Why functions of the current view have no names, for the objects that @experiment added. */
static GPtrArray *find_name_problems(const MxCatalog *catalog, const MxExperiment *experiment)
{
	GPtrArray *problems = g_ptr_array_new();

	for (guint i = 0; i < catalog->objects->len; i++) {
		const MxObject *object = mx_object(catalog, i);

		if (object->experiment == experiment->directory &&
		    mx_module_problem(object->module))
			g_ptr_array_add(problems, (char *)mx_module_problem(object->module));
	}
	return problems;
}

static void add_header(MxTable *table, const MxProfile *profile, const MxExperiment *experiment)
{
	const MxManifest *manifest = experiment->manifest;
	g_autoptr(GPtrArray) problems = find_name_problems(profile->catalog, experiment);

	mx_table_add_row(table, NULL);
	mx_table_add_text(table, experiment->path);
	mx_table_add_command(table, experiment);
	mx_table_add_number(table, experiment->founder ? experiment->founder->info.pid : 0);
	mx_table_add_text(table, manifest->directory);
	mx_table_add_printf(table, "%s; experiment version %" PRId64, manifest->recorder,
			    manifest->version);
	add_host(table, manifest);
	mx_table_add_printf(table, "%" PRId64 " CPUs (%s), %" PRId64 " MiB, page size %" PRId64,
			    manifest->cpus, manifest->cpu_model, manifest->memory_bytes >> 20,
			    manifest->page_size);
	add_settings(table, manifest);
	add_start(table, manifest);
	mx_table_add_number(table, experiment->duration);
	add_ending(table, experiment);
	mx_table_add_number(table, experiment->process_count);
	mx_table_add_number(table, experiment->thread_count);
	mx_table_add_number(table, (int64_t)experiment->sample_count);
	mx_table_add_number(table, MIN(experiment->lost_samples, INT64_MAX));
	add_remarks(table, experiment, problems);
}

static void hide_program(MxTable *table)
{
	static const char *const keys[] = { "command", "pid",     "capture",      "interval_us",
					    "period",  "follow",  "archive",      "processes",
					    "threads", "samples", "lost_samples", NULL };

	for (guint i = 0; i < table->columns->len; i++)
		if (g_strv_contains(keys, mx_table_column(table, i)->key))
			g_array_index(table->columns, MxColumn, i).heading = NULL;
}

static MxTable *report_header(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "name", .heading = "Experiment" },
		{ .key = "command", .heading = "Target command" },
		{ .key = "pid", .heading = "Process pid", .type = MX_COLUMN_INTEGER },
		{ .key = "directory", .heading = "Working directory" },
		{ .key = "recorder", .heading = "Collector version" },
		{ .key = "host", .heading = "Host" },
		{ .key = "machine", .heading = "Machine" },
		{ .key = "capture", .heading = "Capture" },
		{ .key = "interval_us",
		  .heading = "Clock interval (microsecs.)",
		  .type = MX_COLUMN_INTEGER },
		{ .key = "period",
		  .heading = "Periodic sampling (secs.)",
		  .type = MX_COLUMN_SECONDS },
		{ .key = "follow", .heading = "Follow descendants" },
		{ .key = "archive", .heading = "Archive" },
		{ .key = "started", .heading = "Experiment started" },
		{ .key = "duration", .heading = "Duration (secs.)", .type = MX_COLUMN_SECONDS },
		{ .key = "ending", .heading = "Ending" },
		{ .key = "processes", .heading = "Processes", .type = MX_COLUMN_INTEGER },
		{ .key = "threads", .heading = "Threads", .type = MX_COLUMN_INTEGER },
		{ .key = "samples", .heading = "Samples", .type = MX_COLUMN_INTEGER },
		{ .key = "lost_samples", .heading = "Lost samples", .type = MX_COLUMN_INTEGER },
		{ .key = "comments", .heading = "Comment", .type = MX_COLUMN_LINES },
		{ .key = "marks", .heading = "Mark", .type = MX_COLUMN_LINES },
		{ .key = "notes", .heading = "Note", .type = MX_COLUMN_LINES },
		{ .key = "warnings", .heading = "Warning", .type = MX_COLUMN_LINES },
		{ .key = "damage", .heading = "Damage", .type = MX_COLUMN_LINES },
	};
	const MxProfile *profile = call->analysis->profile;
	uint32_t only = 0;

	if (!mx_call_find_experiment(call, &only, error))
		return NULL;
	/* A load object's problem shows only once its names are asked for. */
	if (!mx_analysis_complete_view(call->analysis, call->analysis->mode, error))
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_RECORDS);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (mx_has_only_platform(profile))
		hide_program(table);
	for (guint i = 0; i < profile->experiments->len; i++)
		if (!only || only == i + 1)
			add_header(table, profile, profile->experiments->pdata[i]);
	return table;
}

const MxCommand mx_command_header = {
	.section = "Experiments",
	.name = "header",
	.usage = "[EXPID|all]",
	.help = "Show how each experiment was recorded, and what it lacks",
	.report = report_header,
};

static void add_usage(MxTable *table, const MxProfile *profile, const MxExperiment *experiment)
{
	uint64_t peak = experiment->end.peak_bytes;

	for (guint i = 0; i < profile->processes->len; i++) {
		const MxProcess *process = profile->processes->pdata[i];

		if (process->experiment == experiment)
			peak = MAX(peak, process->peak_resident_bytes);
	}
	mx_table_add_number(table, (int64_t)(peak >> 10));
}

static uint32_t path_of_experiment(const MxThread *thread, G_GNUC_UNUSED const MxSample *sample,
				   MxTree *paths, G_GNUC_UNUSED void *context,
				   G_GNUC_UNUSED GError **error)
{
	return mx_tree_child(paths, 0, thread->process->experiment->number);
}

static void add_totals(MxTable *table, const MxTally *tally, const MxExperiment *experiment)
{
	uint32_t node = 1;

	while (node < tally->count && tally->nodes[node].item != experiment->number)
		node++;
	/* If groups are compared, only one side has any of the experiment. */
	for (unsigned i = 0; i < tally->sides.events; i++)
		mx_table_add_number(
			table, node < tally->count
				       ? mx_tally_largest(tally, mx_tally_total(tally, node), i)
				       : 0);
}

static MxTable *report_overview(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "name", .heading = "Experiment" },
		{ .key = "command", .heading = "Target" },
		{ .key = "host", .heading = "Host" },
		{ .key = "started", .heading = "Start Time" },
		{ .key = "duration", .heading = "Duration (Seconds)", .type = MX_COLUMN_SECONDS },
		{ .key = "peak_resident_kib",
		  .heading = "Largest Process (KiB)",
		  .type = MX_COLUMN_INTEGER },
		{ .key = "selection", .heading = "Selection", .type = MX_COLUMN_LINES },
	};
	const MxProfile *profile = call->analysis->profile;
	g_autoptr(MxTally) tally = mx_query_paths(call->analysis, path_of_experiment, NULL, error);

	if (!tally)
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_RECORDS);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < profile->events->len; i++) {
		const MxEventType *event = profile->events->pdata[i];
		MxColumn column = {
			.key = event->name,
			.heading = event->title,
			.type = mx_event_is_time(event) ? MX_COLUMN_SECONDS : MX_COLUMN_INTEGER,
		};

		mx_table_add_columns(table, &column, 1);
	}
	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		mx_table_add_row(table, NULL);
		mx_table_add_text(table, experiment->path);
		mx_table_add_command(table, experiment);
		add_host(table, experiment->manifest);
		add_start(table, experiment->manifest);
		mx_table_add_number(table, experiment->duration);
		add_usage(table, profile, experiment);
		mx_table_add_selection(table, call->analysis);
		add_totals(table, tally, experiment);
	}
	return table;
}

/* Each experiment has a row, and belongs to one group. */
static bool sides_are_groups(const MxCall *call)
{
	return mx_sides_are_groups(call->analysis);
}

const MxCommand mx_command_overview = {
	.name = "overview",
	.help = "Show each experiment's duration, the selection and its totals",
	.flags = MX_COMMAND_PER_SIDE,
	.shows_all_sides = sides_are_groups,
	.report = report_overview,
};
