#include "display/load/plan.h"

#include "display/commands/statement.h"
#include "display/query/scan.h"

static const char *const reports[] = {
	"functions", "callers-callees", "calltree", "bottomup",  "lines",          "pcs", "threads",
	"cpus",      "seconds",         "samples",  "processes", "experiment_ids", NULL,
};

static const char *const redirections[] = { "outfile", "appendfile", NULL };

/* These mean the same however far an experiment has been written. */
static const char *const fixed_selections[] = { "time_select", "filters", NULL };

static const char *const other_selections[] = {
	"thread_select", "lwp_select", "cpu_select", "sample_select", "mark_select", NULL,
};

static bool is_among(const char *const *names, const MxStatement *statement)
{
	return statement->command && g_strv_contains(names, statement->command->name);
}

static bool selects(const MxStatement *statement)
{
	return is_among(fixed_selections, statement) || is_among(other_selections, statement);
}

/* Phases are found in all samples. */
static bool repeats_report(const MxStatement *statement)
{
	g_auto(MxStatement) body = { 0 };

	return g_str_equal(statement->command->name, "foreach") &&
	       g_ascii_strncasecmp(statement->arguments[0], "ph", strlen("ph")) &&
	       mx_statement_parse(&body, statement->arguments[1], NULL) && is_among(reports, &body);
}

static bool shows_samples(const MxStatement *statement)
{
	return is_among(reports, statement) || repeats_report(statement);
}

bool mx_plan_may_need_less(const GArray *statements)
{
	bool has_selected = false;

	for (guint i = 0; i < statements->len; i++) {
		const MxStatement *statement = &g_array_index(statements, MxStatement, i);

		has_selected |= selects(statement);
		if (!(has_selected && shows_samples(statement)) && !selects(statement) &&
		    !(statement->command->flags & MX_COMMAND_SETTING) &&
		    !is_among(redirections, statement))
			return false;
	}
	return has_selected;
}

static bool run_selection(MxAnalysis *analysis, const MxStatement *statement)
{
	MxCall call = { .command = statement->command,
			.analysis = analysis,
			.arguments = { statement->arguments[0] } };

	if (!statement->command->run(&call, NULL))
		return false;

	const MxCondition *condition = mx_analysis_selected(analysis, statement->command->name);

	return !condition || !condition->depends_on_others;
}

static bool is_finished(const MxProfile *profile)
{
	for (guint i = 0; i < profile->experiments->len; i++)
		if (!((MxExperiment *)profile->experiments->pdata[i])->finished)
			return false;
	return true;
}

/* The last span of an experiment ends with it, and its samples may make it longer. */
static bool may_go_on(const MxProfile *outline, int64_t last)
{
	for (guint i = 0; i < outline->experiments->len; i++)
		if (((MxExperiment *)outline->experiments->pdata[i])->duration <= last)
			return true;
	return false;
}

static bool add_selected(MxPortion *portion, MxAnalysis *analysis)
{
	const GPtrArray *threads = analysis->profile->threads;
	g_autoptr(GError) failure = NULL;
	g_auto(MxScan) scan = { 0 };

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, NULL))
		return false;
	portion->first = MIN(portion->first, scan.reach.first);
	portion->last = MAX(portion->last, scan.reach.last);
	if (mx_analysis_selected(analysis, "mark_select") &&
	    may_go_on(analysis->profile, scan.reach.last))
		portion->last = INT64_MAX;
	if (!scan.thread_tests->len)
		g_clear_pointer(&portion->threads, g_hash_table_unref);
	for (guint i = 0; portion->threads && i < threads->len && !failure; i++)
		if (mx_scan_meets(scan.thread_tests, threads->pdata[i], &(MxSample){ 0 }, &failure))
			mx_portion_add_thread(portion, threads->pdata[i]);
	return !failure;
}

MxPortion *mx_plan_portion(const GArray *statements, MxProfile *outline)
{
	g_autoptr(MxAnalysis) analysis = mx_analysis_new(outline);
	g_autoptr(MxPortion) portion = mx_portion_new();
	bool finished = is_finished(outline);

	/* Sides are lined up by all of their samples. */
	if (outline->group_count > 1)
		return NULL;
	if (!finished)
		g_clear_pointer(&portion->threads, g_hash_table_unref);
	for (guint i = 0; i < statements->len; i++) {
		const MxStatement *statement = &g_array_index(statements, MxStatement, i);

		if (selects(statement) && (finished || is_among(fixed_selections, statement)) &&
		    !run_selection(analysis, statement))
			return NULL;
		if (shows_samples(statement) && !add_selected(portion, analysis))
			return NULL;
	}
	return g_steal_pointer(&portion);
}
