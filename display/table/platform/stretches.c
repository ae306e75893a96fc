/* The times throughout which a resource was saturated or idle. */
#include "display/table/platform/report.h"

typedef struct {
	const MxUsage *usage;
	const MxStretch *stretch;
	guint order;
} ListedStretch;

static int compare_lengths(const void *a, const void *b)
{
	const MxStretch *first = ((const ListedStretch *)a)->stretch,
			*second = ((const ListedStretch *)b)->stretch;
	int64_t excess = (second->end - second->start) - (first->end - first->start);

	return (excess > 0) - (excess < 0);
}

static int compare_orders(const void *a, const void *b)
{
	return ((const ListedStretch *)a)->order < ((const ListedStretch *)b)->order ? -1 : 1;
}

static GArray *gather(const GPtrArray *summaries, bool is_brief)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(ListedStretch));

	for (guint i = 0; i < summaries->len; i++) {
		const MxUsageSummary *summary = summaries->pdata[i];

		for (guint j = 0; j < summary->stretches->len; j++) {
			ListedStretch entry = { summary->machine.usage,
						&g_array_index(summary->stretches, MxStretch, j),
						entries->len };
			const MxLoadState *state = entry.stretch->state;

			if (!is_brief || !state->is_idle || g_str_equal(state->resource, "machine"))
				g_array_append_val(entries, entry);
		}
	}
	return entries;
}

static void add_stretch(MxTable *table, const ListedStretch *entry)
{
	const MxStretch *stretch = entry->stretch;

	mx_platform_start_row(table, entry->usage, MX_IN_NOTHING);
	mx_table_add_number(table, stretch->start);
	mx_table_add_number(table, stretch->end);
	mx_platform_add_range(table, stretch->start, stretch->end);
	mx_table_add_number(table, stretch->end - stretch->start);
	mx_table_add_text(table, stretch->state->resource);
	mx_table_add_text(table, stretch->state->is_idle ? "idle" : "saturated");
	mx_platform_add_verdict(table, stretch->verdict);
}

void mx_platform_list_stretches(const MxPlatformReport *report, MxTable *table,
				const GPtrArray *summaries, size_t most)
{
	static const MxColumn columns[] = {
		{ "start", .type = MX_COLUMN_SECONDS },
		{ "end", .type = MX_COLUMN_SECONDS },
		{ "time", .heading = "Time" },
		{ "length", "Length", .type = MX_COLUMN_SECONDS },
		{ "name", .heading = "Resource" },
		{ "state", .heading = "State" },
	};
	g_autoptr(GArray) entries = gather(summaries, most);

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	mx_platform_add_verdict_columns(table, !most);
	mx_table_set_title(table, "Stretches");
	if (most && entries->len > most) {
		mx_table_set_title(table, "The %zu longest of %u stretches", most, entries->len);
		g_array_sort(entries, compare_lengths);
		g_array_sort(g_array_set_size(entries, most), compare_orders);
	}
	for (guint i = 0; i < entries->len && mx_table_has_room(table, report->analysis->limit);
	     i++)
		add_stretch(table, &g_array_index(entries, ListedStretch, i));
}

MxTable *mx_platform_stretches(const MxPlatformReport *report, GError **error)
{
	g_autoptr(GPtrArray) summaries = mx_platform_measure(report, true, error);
	MxTable *table = summaries ? mx_platform_start_list(report, NULL, NULL) : NULL;

	if (table)
		mx_platform_list_stretches(report, table, summaries, 0);
	return table;
}
