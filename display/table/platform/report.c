#include "display/table/platform/report.h"

#include <math.h>

#include "common/base/units.h"
#include "display/table/format.h"

#define POINTS 30

static GPtrArray *choose_curves(const MxUsage *usage, MxCurveChoice choice)
{
	if (choice.only_digest)
		return mx_platform_digest(usage);

	GPtrArray *curves = g_ptr_array_new();

	for (guint i = 0; i < (choice.with_devices ? usage->curves->len : usage->machine_curves);
	     i++) {
		MxCurve *curve = usage->curves->pdata[i];

		if ((curve->is_headline || !choice.only_headlines) &&
		    (!choice.resource || g_str_equal(choice.resource, curve->resource)))
			g_ptr_array_add(curves, curve);
	}
	return curves;
}

char *mx_curve_key(const MxCurve *curve)
{
	return g_strconcat(curve->name, curve->device ? ":" : NULL, curve->device, NULL);
}

void mx_platform_unite(GPtrArray *all, GHashTable *seen, const GPtrArray *curves)
{
	for (guint i = 0; i < curves->len; i++)
		if (g_hash_table_add(seen, mx_curve_key(curves->pdata[i])))
			g_ptr_array_add(all, curves->pdata[i]);
}

GPtrArray *mx_platform_measure(const MxPlatformReport *report, bool finds_limits, GError **error)
{
	g_autoptr(GPtrArray) summaries =
		g_ptr_array_new_with_free_func((GDestroyNotify)mx_usage_summary_free);

	for (guint i = 0; i < report->machines->len; i++) {
		const MxMachineSelection *machine =
			&g_array_index(report->machines, MxMachineSelection, i);
		g_autoptr(GPtrArray) curves = choose_curves(machine->usage, report->choice);
		MxUsageSummary *summary = mx_usage_summarize(
			machine, curves, report->for_people ? POINTS : 0, finds_limits, error);

		if (!summary)
			return NULL;
		g_ptr_array_add(summaries, summary);
	}
	return g_steal_pointer(&summaries);
}

MxTable *mx_platform_start_list(const MxPlatformReport *report, MxTable *parent, const char *name)
{
	MxTable *table = parent ? mx_table_add_section(parent, name, MX_LAYOUT_LIST)
				: mx_table_new(MX_LAYOUT_LIST);
	MxColumn column = { "expid", report->machines->len > 1 ? "Exp" : NULL,
			    .type = MX_COLUMN_INTEGER };

	mx_table_add_columns(table, &column, 1);
	return table;
}

void mx_platform_start_row(MxTable *table, const MxUsage *usage, MxDimension dimension)
{
	mx_table_add_row(table, &(MxRowStyle){ .dimension = dimension });
	mx_table_add_number(table, usage->experiment->number);
}

int64_t mx_platform_round_time(int64_t time)
{
	return (time + MX_MILLISECOND / 2) / MX_MILLISECOND * MX_MILLISECOND;
}

char *mx_platform_range(int64_t start, int64_t end)
{
	bool rounds = mx_platform_round_time(start) < mx_platform_round_time(end);

	return g_strdup_printf(
		"%ss-%ss",
		mx_format_exact(MX_COLUMN_SECONDS, rounds ? mx_platform_round_time(start) : start)
			.text,
		mx_format_exact(MX_COLUMN_SECONDS, rounds ? mx_platform_round_time(end) : end)
			.text);
}

void mx_platform_add_range(MxTable *table, int64_t start, int64_t end)
{
	g_autofree char *range = start < end ? mx_platform_range(start, end) : NULL;

	mx_table_add_text(table, range);
}

char *mx_platform_draw(const MxUsageSummary *summary, size_t index)
{
	static const char *const blocks[] = { "·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const digits[] = {
		".", "1", "2", "3", "4", "5", "6", "7", "8", "9", "#"
	};
	bool has_blocks = g_get_charset(NULL);
	double top = (double)(has_blocks ? G_N_ELEMENTS(blocks) : G_N_ELEMENTS(digits)) - 1;
	const MxCurve *curve = summary->curves->pdata[index];
	double full = curve->dimension == MX_IN_PERCENT
			      ? curve->ceiling
			      : mx_curve_stats_peak(&summary->stats[index]);
	GString *line = g_string_new(NULL);

	if (curve->unavailable)
		g_string_printf(line, "not available: %s", curve->unavailable);
	for (size_t i = 0; !curve->unavailable && summary->chart && i < summary->chart->points;
	     i++) {
		double mean = mx_curve_stats_mean(mx_chart_at(summary->chart, index, i));
		/* A hundredth of the scale still shows. */
		size_t level =
			mean > full / 100 ? (size_t)CLAMP(mean / full * top + 0.5, 1, top) : 0;

		g_string_append(line, isnan(mean) ? " " : (has_blocks ? blocks : digits)[level]);
	}
	return g_string_free(line, FALSE);
}

char *mx_platform_draw_axis(const MxUsageSummary *summary)
{
	return summary && summary->chart
		       ? mx_platform_range(summary->chart->start, summary->chart->end)
		       : g_strdup("Over time");
}

void mx_platform_add_verdict_columns(MxTable *table, bool shows_reason)
{
	const MxColumn columns[] = {
		{ "limit", .heading = "Likely limit" },
		{ "limit_percent", "For", MX_COLUMN_REAL, .dimension = MX_IN_PERCENT },
		{ "reason", .heading = shows_reason ? "Because" : NULL },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
}

void mx_platform_add_verdict(MxTable *table, MxLimitVerdict verdict)
{
	mx_table_add_text(table, mx_limit_name(verdict.limit));
	mx_table_add_real(table, verdict.percent);
	mx_table_add_text(table, verdict.reason);
}

char *mx_platform_describe_verdict(MxLimitVerdict verdict)
{
	if (!verdict.reason)
		return g_strdup("not known");
	return g_strdup_printf("%s, for %.0f %% of the time: %s", mx_limit_name(verdict.limit),
			       verdict.percent, verdict.reason);
}
