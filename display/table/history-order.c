/* Puts the rows of a report about a run's history in the user's order. */
#include "display/table/history.h"

typedef struct {
	const MxTable *table;
	size_t column;
	int direction;
} HistoryOrder;

static bool is_by_name(const MxAnalysis *analysis)
{
	return analysis->sort.kind == MX_METRIC_NAME;
}

bool mx_history_is_sorted(const MxAnalysis *analysis)
{
	return analysis->sort_chosen &&
	       (is_by_name(analysis) ||
		(analysis->sort.kind == MX_METRIC_EVENT &&
		 analysis->sort.event == mx_profile_cpu_event(analysis->profile)));
}

bool mx_history_wants_row(const MxTable *table, const MxAnalysis *analysis)
{
	return mx_history_is_sorted(analysis) || mx_table_has_room(table, analysis->limit);
}

static int compare_rows(const void *a, const void *b, void *context)
{
	const HistoryOrder *order = context;
	MxCell first = mx_table_cell(order->table, *(const guint *)a, order->column);
	MxCell second = mx_table_cell(order->table, *(const guint *)b, order->column);

	return order->direction *
	       (mx_column_is_number(mx_table_column(order->table, order->column))
			? (first.number < second.number) - (first.number > second.number)
			: g_strcmp0(first.text, second.text));
}

/* The rows have no styles, so only their cells move. */
static void sort_section(MxTable *table, const MxAnalysis *analysis)
{
	HistoryOrder order = { table, 0, analysis->sort_reversed ? -1 : 1 };
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
	g_autoptr(GArray) cells = g_array_copy(table->cells);
	guint width = table->columns->len;

	while (!g_str_equal(mx_table_column(table, order.column)->key,
			    is_by_name(analysis) ? "name" : "cpu"))
		order.column++;
	for (guint i = 0; i < table->rows->len; i++)
		g_array_append_val(rows, i);
	g_array_sort_with_data(rows, compare_rows, &order);
	g_array_set_size(table->rows, MIN(rows->len, analysis->limit ?: G_MAXUINT));
	g_array_set_size(table->cells, 0);
	for (guint i = 0; i < table->rows->len; i++)
		g_array_append_vals(table->cells,
				    &g_array_index(cells, MxCell,
						   (size_t)g_array_index(rows, guint, i) * width),
				    width);
}

MxTable *mx_history_sort(MxTable *table, MxAnalysis *analysis, const char *report)
{
	if (mx_history_is_sorted(analysis))
		for (MxTable *section = table; section; section = section->next)
			sort_section(section, analysis);
	else if (analysis->sort_chosen)
		mx_analysis_warn(analysis,
				 "'%s' sorts only by CPU time or name, so it is in order of time",
				 report);
	return table;
}
