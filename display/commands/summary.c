/* The first look at a run: how long it took, where the time went, and what the data is worth. */
#include <math.h>

#include "common/base/units.h"
#include "display/analysis/platform/usage.h"
#include "display/commands/command.h"
#include "display/model/events.h"
#include "display/query/query.h"
#include "display/table/cells.h"
#include "display/table/platform/summary.h"
#include "display/table/summary/sections.h"

static void add_subject(MxTable *table, const GPtrArray *experiments)
{
	const MxExperiment *first = experiments->len ? experiments->pdata[0] : NULL;

	if (experiments->len > 1)
		mx_table_add_printf(table, "%s and %u more, summed", first->path,
				    experiments->len - 1);
	else
		mx_table_add_text(table, first ? first->path : "none is selected");
	if (first)
		mx_table_add_command(table, first);
	else
		mx_table_add_text(table, NULL);
}

static void add_times(MxTable *table, const MxActivity *activity)
{
	int64_t recorded = activity->elapsed - activity->paused;
	double average = recorded ? (double)activity->cpu / (double)recorded : NAN;
	const char *rating = mx_has_enough_slices(activity)
				     ? mx_rate_cpus(average, activity->usable_cpus)
				     : NULL;

	mx_table_add_number(table, activity->elapsed);
	mx_table_add_number(table, activity->paused);
	mx_table_add_number(table, activity->cpu);
	mx_table_add_real(table, average);
	mx_table_add_number(table, activity->usable_cpus);
	mx_table_add_text(table, rating);
	if (rating)
		mx_table_add_printf(table, "%.2f of %d on average (%s)", average,
				    activity->usable_cpus, rating);
	else
		mx_table_add_text(table, "too short to tell");
}

/* A thread that the kernel never ran has no CPU time, and does not count. */
static void add_counts(MxTable *table, const MxProfile *profile, const MxActivity *activity)
{
	g_autoptr(GHashTable) processes = g_hash_table_new(NULL, NULL);
	int64_t threads = 0;

	for (guint i = 0; i < profile->threads->len; i++) {
		if (!activity->cpu_by_thread[i])
			continue;
		threads++;
		g_hash_table_add(processes,
				 (void *)((MxThread *)profile->threads->pdata[i])->process);
	}
	mx_table_add_number(table, threads);
	mx_table_add_number(table, g_hash_table_size(processes));
}

static void add_notes(MxTable *table, const MxActivity *activity, bool has_waits)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new();
	bool few_samples = activity->samples < MX_FEWEST_SAMPLES;
	bool few_slices = !mx_has_enough_slices(activity);
	/* Then a longer run is no remedy. */
	bool unseen = few_samples && activity->unsampled > MAX(activity->cpu / 2, MX_SECOND / 10);
	bool waited = has_waits && few_samples &&
		      activity->cpu < (activity->elapsed - activity->paused) / 2;

	if (!activity->cpu)
		g_ptr_array_add(notes, "No CPU time is selected.");
	else if (waited)
		g_ptr_array_add(notes, "The time went to waiting; there is too little CPU time to "
				       "say more of that.");
	else if (unseen)
		g_ptr_array_add(notes, "Too little was sampled to say where the time went.");
	else if (few_samples && few_slices)
		g_ptr_array_add(notes, "This is too short to say where the time went.");
	else if (few_samples)
		g_ptr_array_add(notes, "There are too few samples to say where the time went.");
	else if (few_slices)
		g_ptr_array_add(notes, "This is too short for a histogram of CPUs in use.");
	if (activity->cpu && !unseen && !waited && (few_samples || few_slices))
		g_ptr_array_add(notes, "Record more work, or with a shorter -p.");
	mx_table_add_number(table, few_samples);
	mx_table_add_lines(table, notes);
}

static MxTable *start_summary(const MxCall *call, const MxActivity *activity)
{
	const MxColumn columns[] = {
		{ .key = "name", .heading = "Experiment" },
		{ .key = "command", .heading = "Command" },
		{ "selection", "Selection", .type = MX_COLUMN_LINES },
		{ "elapsed", "Elapsed time (sec.)", .type = MX_COLUMN_SECONDS },
		{ "paused", activity->paused ? "Of that, paused" : NULL,
		  .type = MX_COLUMN_SECONDS },
		{ "totalcpu", "CPU time (sec.)", .type = MX_COLUMN_SECONDS },
		{ .key = "average_cpus", .type = MX_COLUMN_REAL },
		{ .key = "usable_cpus", .type = MX_COLUMN_INTEGER },
		{ .key = "rating" },
		{ .key = "text", .heading = "CPUs in use" },
		{ "threads", "Threads", .type = MX_COLUMN_INTEGER },
		{ "processes", "Processes", .type = MX_COLUMN_INTEGER },
		{ .key = "too_short", .type = MX_COLUMN_FLAG },
		{ "notes", "Note", .type = MX_COLUMN_LINES },
	};
	MxTable *table = mx_table_new(MX_LAYOUT_RECORDS);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	mx_table_add_row(table, NULL);
	add_subject(table, activity->experiments);
	mx_table_add_selection(table, call->analysis);
	add_times(table, activity);
	add_counts(table, call->analysis->profile, activity);
	add_notes(table, activity, mx_profile_wait_event(call->analysis->profile) < MX_MAX_EVENTS);
	return table;
}

static MxTable *report_summary(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;

	if (mx_has_only_platform(analysis->profile))
		return mx_platform_summary(analysis, error);

	g_autoptr(MxActivity) activity = mx_activity_measure(analysis, error);
	g_autoptr(GArray) times = activity ? mx_query_cpu_of_stacks(analysis, error) : NULL;
	g_autoptr(GArray) hotspots = times ? mx_hotspots_find(analysis, times, error) : NULL;
	g_autoptr(MxTable) table = hotspots ? start_summary(call, activity) : NULL;

	if (!table || !mx_summary_add_hotspots(table, analysis, activity, hotspots, error) ||
	    !mx_summary_add_waiting(table, analysis, error))
		return NULL;
	mx_summary_add_histogram(table, activity);
	mx_summary_add_quality(table, analysis, activity, times, hotspots);
	return mx_platform_add_summary(table, analysis, error) ? g_steal_pointer(&table) : NULL;
}

const MxCommand mx_command_summary = {
	.section = "Functions and stacks",
	.name = "summary",
	.help = "Show elapsed and CPU time, the top hotspots, CPUs in use and the data's quality",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_summary,
};
