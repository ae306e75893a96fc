#include "display/analysis/warmup/safepoints.h"

#include "common/base/units.h"
#include "display/commands/command.h"
#include "display/table/history.h"

static void add_totals(MxTable *table, const GArray *safepoints)
{
	const MxSafepoint *slowest = NULL;
	double reach = 0, work = 0;
	unsigned unknown = 0;

	for (guint i = 0; i < safepoints->len; i++) {
		const MxSafepoint *each = &g_array_index(safepoints, MxSafepoint, i);

		reach += mx_seconds((int64_t)each->pause->reach);
		work += mx_seconds((int64_t)(each->pause->duration - each->pause->reach));
		unknown += !each->pause->reach;
		if (each->pause->reach > (slowest ? slowest->pause->reach : 0))
			slowest = each;
	}
	if (slowest)
		mx_table_add_preamble(table,
				      "Reaching them took %.3f s, and their operations %.3f s. The "
				      "slowest to reach "
				      "took %.3f s, from %.3f s.",
				      reach, work, mx_seconds((int64_t)slowest->pause->reach),
				      mx_seconds(slowest->time));
	if (unknown)
		mx_table_add_preamble(
			table,
			"For %u the time to reach it is not known, and is part of the duration.",
			unknown);
}

static MxTable *report_safepoints(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "time", .heading = "Time", .type = MX_COLUMN_SECONDS },
		{ .key = "reach", .heading = "Reach", .type = MX_COLUMN_SECONDS },
		{ .key = "duration", .heading = "Duration", .type = MX_COLUMN_SECONDS },
		{ .key = "operation", .heading = "Operation" },
		{ .key = "late", .heading = "Late" },
	};
	MxAnalysis *analysis = call->analysis;
	g_autoptr(GArray) safepoints = mx_safepoints_select(analysis, error);

	if (!safepoints)
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Safepoints: %u", safepoints->len);
	add_totals(table, safepoints);
	mx_history_add_process_columns(table, analysis->profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < safepoints->len && mx_table_has_room(table, analysis->limit); i++) {
		const MxSafepoint *each = &g_array_index(safepoints, MxSafepoint, i);

		mx_table_add_row(table, NULL);
		mx_history_add_process(table, each->process);
		mx_table_add_number(table, each->time);
		mx_table_add_number(table, (int64_t)each->pause->reach ?: MX_NO_NUMBER);
		mx_table_add_number(table, (int64_t)(each->pause->duration - each->pause->reach));
		mx_table_add_text(table, each->pause->name);
		mx_history_add_method(table, analysis, each->late);
	}
	return table;
}

const MxCommand mx_command_safepoints = {
	.name = "safepoints",
	.help = "List when the JVM stopped all threads, how long that took, and which code was "
		"late",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_safepoints,
};
