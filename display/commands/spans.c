#include "common/base/units.h"
#include "display/analysis/latencies.h"
#include "display/commands/command.h"

#define NOTABLE_PART 50

static void add_remarks(MxTable *table, const MxLatencies *latencies)
{
	size_t detached = 0;

	for (guint i = 0; i < latencies->rows->len; i++)
		detached += g_array_index(latencies->rows, MxLatency, i).detached;
	if (detached)
		mx_table_add_preamble(table,
				      "%zu have no CPU time here, since they are of tasks or of "
				      "threads that mx did not see.",
				      detached);
	if (latencies->undated > latencies->cpu / NOTABLE_PART)
		mx_table_add_preamble(table,
				      "Their threads also had %.3f s of <Kernel> and <Unsampled> "
				      "time, which may have been in them.",
				      mx_seconds(latencies->undated));
}

static MxTable *report_spans(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "count", .heading = "Count", .type = MX_COLUMN_INTEGER },
		{ "p50", "Median", MX_COLUMN_REAL, .dimension = MX_IN_SECONDS },
		{ "p99", "99th", MX_COLUMN_REAL, .dimension = MX_IN_SECONDS },
		{ "max", "Longest", MX_COLUMN_REAL, .dimension = MX_IN_SECONDS },
		{ .key = "total", .heading = "Total", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu", .heading = "CPU", .type = MX_COLUMN_SECONDS },
		{ .key = "name", .heading = "Name" },
	};
	g_auto(MxLatencies) latencies = { 0 };

	if (!mx_latencies_find(call->analysis, &latencies, error))
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Spans, by their total time");
	add_remarks(table, &latencies);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0;
	     i < latencies.rows->len && mx_table_has_room(table, call->analysis->limit); i++) {
		const MxLatency *row = &g_array_index(latencies.rows, MxLatency, i);

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, (int64_t)row->count);
		mx_table_add_real(table, mx_seconds(row->p50));
		mx_table_add_real(table, mx_seconds(row->p99));
		mx_table_add_real(table, mx_seconds(row->max));
		mx_table_add_number(table, row->total);
		mx_table_add_number(table, row->detached < row->count ? row->cpu : MX_NO_NUMBER);
		mx_table_add_text(table, row->name);
	}
	return table;
}

const MxCommand mx_command_spans = {
	.name = "spans",
	.help = "Show how long the program's requests or iterations took, by name",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_spans,
};
