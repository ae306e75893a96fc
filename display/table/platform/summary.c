#include "display/table/platform/summary.h"

#include "display/table/cells.h"
#include "display/table/platform/report.h"

static void add_row(MxTable *table, const MxAnalysis *analysis, const MxUsageSummary *summary)
{
	MxLimitVerdict verdict = mx_limit_verdict(&summary->limits);
	g_autofree char *text = mx_platform_describe_verdict(verdict);

	mx_platform_start_row(table, summary->machine.usage, MX_IN_NOTHING);
	mx_table_add_text(table, summary->machine.usage->experiment->path);
	mx_table_add_selection(table, analysis);
	mx_table_add_number(table, summary->recorded);
	/* The digest starts with it. */
	mx_table_add_real(table, mx_curve_stats_mean(summary->stats));
	mx_table_add_text(table, mx_limit_name(verdict.limit));
	mx_table_add_text(table, text);
	mx_platform_add_range(table, summary->busiest_start, summary->busiest_end);
}

static MxTable *summarize(MxAnalysis *analysis, MxTable *parent, GError **error)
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
	g_autoptr(GArray) machines = mx_machines_select(analysis, analysis->selection, error);
	MxPlatformReport report = { analysis, machines, .choice = { .only_digest = true } };
	g_autoptr(GPtrArray) summaries =
		machines ? mx_platform_measure(&report, true, error) : NULL;

	if (!summaries)
		return NULL;

	MxTable *table = mx_platform_start_list(&report, parent, "platform");

	table->layout = MX_LAYOUT_RECORDS;
	table->legend = "The 'platform' command shows each resource.";
	mx_table_set_title(table, parent ? "Platform data, of the whole machine"
					 : "Platform data, and no samples of any program");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < summaries->len; i++)
		add_row(table, analysis, summaries->pdata[i]);
	return table;
}

MxTable *mx_platform_summary(MxAnalysis *analysis, GError **error)
{
	return summarize(analysis, NULL, error);
}

bool mx_platform_add_summary(MxTable *summary, MxAnalysis *analysis, GError **error)
{
	/* The rest of the summary stands without it, and `platform` would name the cause. */
	if (mx_usage_is_recorded(analysis->profile))
		summarize(analysis, summary, NULL);
	return mx_may_continue(analysis->interrupt, error);
}
