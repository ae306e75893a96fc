#include "display/commands/platform-summary.h"

#include "display/commands/header.h"
#include "display/commands/platform-report.h"

bool mx_has_only_platform(const MxProfile *profile)
{
	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		if (experiment->process_count || !mx_experiment_has_usage(experiment))
			return false;
	}
	return profile->experiments->len;
}

static void add_row(MxTable *table, const MxAnalysis *analysis, const MxSurvey *survey)
{
	MxVerdict verdict = mx_limit_verdict(&survey->limits);
	g_autofree char *text = mx_platform_tell_verdict(verdict);

	mx_platform_start_row(table, survey->scene.usage, MX_IN_NOTHING);
	mx_table_add_text(table, survey->scene.usage->experiment->path);
	mx_header_add_selection(table, analysis);
	mx_table_add_number(table, survey->recorded);
	/* The digest starts with it. */
	mx_table_add_real(table, mx_figure_mean(survey->figures));
	mx_table_add_text(table, mx_limit_name(verdict.limit));
	mx_table_add_text(table, text);
	mx_platform_add_range(table, survey->busiest_start, survey->busiest_end);
}

static MxTable *summarize(MxCall *call, MxTable *parent, GError **error)
{
	const MxColumn columns[] = {
		{ "name", .heading = parent ? NULL : "Experiment" },
		{ "selection", parent ? NULL : "Selection", .type = MX_COLUMN_LINES },
		{ "recorded", "Recorded (sec.)", .type = MX_COLUMN_SECONDS },
		{ "cpu.busy", "CPU busy", MX_COLUMN_REAL, .dimension = MX_IN_PERCENT },
		{ .key = "limit" },
		{ "text", .heading = "Likely limit" },
		{ "busiest_second", .heading = "Busiest second" },
	};
	MxAnalysis *analysis = call->analysis;
	g_autoptr(GArray) scenes = mx_scenes_find(analysis, analysis->selection, error);
	MxPlatformReport report = { call, analysis, scenes, .choice = { .only_digest = true } };
	g_autoptr(GPtrArray) surveys = scenes ? mx_platform_survey(&report, true, error) : NULL;

	if (!surveys)
		return NULL;

	MxTable *table = mx_platform_start_list(&report, parent, "platform");

	table->layout = MX_LAYOUT_RECORDS;
	table->legend = "The 'platform' command shows each resource.";
	mx_table_set_title(table, parent ? "Platform data, of the whole machine"
					 : "Platform data, and no samples of any program");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < surveys->len; i++)
		add_row(table, analysis, surveys->pdata[i]);
	return table;
}

MxTable *mx_platform_summary(MxCall *call, GError **error)
{
	mx_analysis_take_sides_in_turn(call->analysis);
	return summarize(call, NULL, error);
}

bool mx_platform_add_summary(MxTable *summary, MxCall *call, GError **error)
{
	/* The rest of the summary stands without it, and `platform` would name the cause. */
	if (mx_usage_is_recorded(call->analysis->profile))
		summarize(call, summary, NULL);
	return mx_may_continue(call->analysis->interrupt, error);
}
