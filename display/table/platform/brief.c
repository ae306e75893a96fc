/* The first look at a machine: what it is, what limited it, and where to look next. */
#include <math.h>

#include "common/base/text.h"
#include "display/table/format.h"
#include "display/table/platform/report.h"

#define MOST_STRETCHES 10

static char *describe_other_limits(const MxLimitTimes *times)
{
	MxBottleneck main = mx_limit_verdict(times).limit;
	GString *text = g_string_new(NULL);

	for (MxBottleneck limit = 0; limit < MX_LIMITS; limit++) {
		double percent = mx_limit_account(times, limit).percent;

		if (limit != main && percent >= 0.5)
			g_string_append_printf(text, "%s%s %.0f %%", text->len ? ", " : "",
					       mx_limit_name(limit), percent);
	}
	return g_string_free(text, !text->len);
}

static void describe_busiest(MxTable *table, const MxUsageSummary *summary)
{
	const MxExperiment *experiment = summary->machine.usage->experiment;
	g_autofree char *range = mx_platform_range(summary->busiest_start, summary->busiest_end);
	/* The command opens it alone, and so not aligned. */
	int64_t shift = experiment->manifest->schema->shift;
	g_autofree char *own_range =
		mx_platform_range(summary->busiest_start - shift, summary->busiest_end - shift);
	g_autofree char *path =
		g_strconcat(*experiment->path == '-' ? "./" : "", experiment->path, NULL);
	g_autofree char *command = mx_text_command_line((const char *const[]){
		"mx", "display", "-time_select", own_range, "-calltree", path, NULL });

	mx_table_add_preamble(table, "Busiest second: %s, with %s CPUs in use", range,
			      mx_format_amount(MX_IN_UNITS, summary->busiest).text);
	if (experiment->process_count)
		mx_table_add_preamble(table, "Its stacks: %s", command);
}

static void introduce(MxTable *table, const MxUsageSummary *summary)
{
	const MxUsage *usage = summary->machine.usage;
	g_autoptr(GPtrArray) lines = mx_platform_describe_machine(usage);
	g_autofree char *verdict = mx_platform_describe_verdict(mx_limit_verdict(&summary->limits));
	g_autofree char *others = describe_other_limits(&summary->limits);

	if (table->preamble->len)
		mx_table_add_preamble(table, "%s", "");
	mx_table_add_preamble(
		table, "Platform of %s: %s, %s s read every %s s", usage->experiment->path,
		usage->experiment->manifest->host,
		mx_format_exact(MX_COLUMN_SECONDS, mx_platform_round_time(summary->recorded)).text,
		mx_format_exact(MX_COLUMN_SECONDS, usage->interval).text);
	for (guint i = 0; i < lines->len; i++)
		mx_table_add_preamble(table, "%s", (char *)lines->pdata[i]);
	mx_table_add_preamble(table, "%s", "");
	if (!summary->recorded) {
		mx_table_add_preamble(table, "No recorded time is selected.");
		return;
	}
	mx_table_add_preamble(table, "Likely limit: %s", verdict);
	if (others)
		mx_table_add_preamble(table, "Otherwise: %s", others);
	if (!isnan(summary->busiest))
		describe_busiest(table, summary);
}

static void list_verdicts(MxTable *table, const GPtrArray *summaries)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ "recorded", .type = MX_COLUMN_SECONDS },
		{ .key = "busiest_second" },
		{ "busiest_cpus", .type = MX_COLUMN_REAL },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	mx_platform_add_verdict_columns(table, true);
	for (guint i = 0; i < summaries->len; i++) {
		const MxUsageSummary *summary = summaries->pdata[i];

		mx_platform_start_row(table, summary->machine.usage, MX_IN_NOTHING);
		mx_table_add_text(table, summary->machine.usage->experiment->path);
		mx_table_add_number(table, summary->recorded);
		mx_platform_add_range(table, summary->busiest_start, summary->busiest_end);
		mx_table_add_real(table, summary->busiest);
		mx_platform_add_verdict(table, mx_limit_verdict(&summary->limits));
	}
}

static bool has_marks(const GPtrArray *summaries)
{
	for (guint i = 0; i < summaries->len; i++)
		if (((MxUsageSummary *)summaries->pdata[i])->machine.usage->experiment->marks->len)
			return true;
	return false;
}

MxTable *mx_platform_brief(const MxPlatformReport *report, GError **error)
{
	g_autoptr(GPtrArray) summaries = mx_platform_measure(report, true, error);

	if (!summaries)
		return NULL;

	MxTable *table = mx_platform_start_list(report, NULL, NULL);

	for (guint i = 0; report->for_people && i < summaries->len; i++)
		introduce(table, summaries->pdata[i]);
	mx_platform_list_resources(report, table, summaries);
	if (!report->for_people) {
		mx_platform_add_machines(report, table);
		list_verdicts(mx_platform_start_list(report, table, "verdicts"), summaries);
	}
	if (!report->for_people || has_marks(summaries))
		mx_platform_list_intervals(
			report, mx_platform_start_list(report, table, "intervals"), summaries);
	mx_platform_list_stretches(report, mx_platform_start_list(report, table, "stretches"),
				   summaries, MOST_STRETCHES);
	return table;
}
