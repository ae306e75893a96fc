/* The resources of several sides. The experiments of a side are taken as one long recording. */
#include "common/base/array.h"
#include "display/query/sides.h"
#include "display/table/format.h"
#include "display/table/listing.h"
#include "display/table/platform/report.h"

typedef struct {
	char *name;
	GHashTable *stats; /* MxCurveStats, by mx_curve_key() */
	MxLimitTimes limits;
	int64_t recorded;
} Side;

static void clear_side(void *data)
{
	Side *side = data;

	g_free(side->name);
	g_hash_table_unref(side->stats);
}

static void merge_summary(Side *side, const MxUsageSummary *summary)
{
	side->recorded += summary->recorded;
	for (size_t i = 0; i < G_N_ELEMENTS(side->limits.by_rule); i++)
		side->limits.by_rule[i] += summary->limits.by_rule[i];
	for (size_t i = 0; i < summary->count; i++) {
		g_autofree char *key = mx_curve_key(summary->curves->pdata[i]);
		MxCurveStats *stats = g_hash_table_lookup(side->stats, key);

		if (!stats)
			g_hash_table_insert(side->stats, g_steal_pointer(&key),
					    stats = g_new0(MxCurveStats, 1));
		mx_curve_stats_merge(stats, &summary->stats[i]);
	}
}

static bool add_side(const MxPlatformReport *report, GArray *sides, GPtrArray *rows,
		     GHashTable *seen, GError **error)
{
	g_autoptr(GPtrArray) selection = mx_side_selection(report->analysis, sides->len);
	g_autoptr(GArray) machines = mx_machines_select(report->analysis, selection, error);
	MxPlatformReport own = { report->analysis, machines, .choice = report->choice };
	g_autoptr(GPtrArray) summaries =
		machines ? mx_platform_measure(&own, report->choice.only_headlines, error) : NULL;

	if (!summaries)
		return false;

	Side side = { mx_side_name(report->analysis, sides->len),
		      .stats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };

	for (guint i = 0; i < summaries->len; i++) {
		MxUsageSummary *summary = summaries->pdata[i];

		merge_summary(&side, summary);
		g_ptr_array_set_size(summary->curves, (int)summary->count);
		mx_platform_unite(rows, seen, summary->curves);
	}
	g_array_append_val(sides, side);
	return true;
}

static void add_side_columns(MxTable *table, const char *key, const char *heading,
			     MxCompareMode mode)
{
	MxColumn column = { key, heading, MX_COLUMN_REAL, .dimension = MX_IN_THAT_OF_ROW };

	for (guint side = 0; side < table->sides->len; side++)
		mx_side_add_columns(table, column, side, mode);
}

static void add_cells(MxTable *table, const GArray *sides, const char *key,
		      double (*measure)(const MxCurveStats *stats), double noise)
{
	static const MxCurveStats nothing;
	const MxCurveStats *base =
		g_hash_table_lookup(g_array_index(sides, Side, 0).stats, key) ?: &nothing;

	mx_table_add_real(table, measure(base));
	for (guint i = 1; i < sides->len; i++) {
		const MxCurveStats *own =
			g_hash_table_lookup(g_array_index(sides, Side, i).stats, key) ?: &nothing;

		mx_table_add_real(table, measure(own));
		mx_table_add_real(table, measure(own) - measure(base));
		mx_table_add_real(table, measure(own) / measure(base));
		/* A peak is one reading, and so proves nothing. */
		mx_table_add_number(table, measure == mx_curve_stats_mean &&
						   mx_curve_stats_differ(base, own, noise));
	}
}

static void add_row(const MxPlatformReport *report, MxTable *table, const GArray *sides,
		    const MxCurve *curve)
{
	g_autofree char *key = mx_curve_key(curve);

	mx_table_add_row(table, &(MxRowStyle){ .dimension = curve->dimension });
	add_cells(table, sides, key, mx_curve_stats_mean, report->analysis->noise);
	add_cells(table, sides, key, mx_curve_stats_peak, report->analysis->noise);
	mx_table_add_text(table, mx_dimension_unit(curve->dimension));
	mx_table_add_text(table, curve->device);
	if (!report->for_people)
		mx_table_add_text(table, curve->name);
	else if (curve->device)
		mx_table_add_printf(table, "%s: %s", curve->title, curve->device);
	else
		mx_table_add_text(table, curve->title);
}

static void add_verdicts(MxTable *parent, const GArray *sides)
{
	static const MxColumn columns[] = {
		{ "name", .heading = "Side" },
		{ "recorded", "Recorded", .type = MX_COLUMN_SECONDS },
	};
	MxTable *table = mx_table_add_section(parent, "verdicts", MX_LAYOUT_LIST);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	mx_platform_add_verdict_columns(table, true);
	for (guint i = 0; i < sides->len; i++) {
		const Side *side = &g_array_index(sides, Side, i);

		mx_table_add_row(table, NULL);
		mx_table_add_text(table, side->name);
		mx_table_add_number(table, side->recorded);
		mx_platform_add_verdict(table, mx_limit_verdict(&side->limits));
	}
}

MxTable *mx_platform_compare(const MxPlatformReport *report, GError **error)
{
	static const MxColumn columns[] = { { .key = "unit" },
					    { .key = "device" },
					    { "name", .heading = "Resource" } };
	g_autoptr(GArray) sides = mx_array_new(sizeof(Side), clear_side);
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	while (sides->len < mx_side_count(report->analysis))
		if (!add_side(report, sides, rows, seen, error))
			return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_METRICS);

	for (guint i = 0; i < sides->len; i++)
		g_ptr_array_add(table->sides, g_strdup(g_array_index(sides, Side, i).name));
	add_side_columns(table, "mean", "Mean", report->analysis->compare);
	add_side_columns(table, "peak", "Peak", report->analysis->compare);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < rows->len; i++)
		add_row(report, table, sides, rows->pdata[i]);
	if (report->choice.only_headlines)
		add_verdicts(table, sides);
	return table;
}
