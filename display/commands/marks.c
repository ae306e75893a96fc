#include "display/query/marks.h"

#include "display/commands/command.h"
#include "display/table/history.h"

static MxTable *report_marks(MxCall *call, GError **error)
{
	g_autoptr(GArray) windows = mx_mark_windows(call->analysis, error);
	g_autofree int64_t *times =
		windows ? mx_query_windows(call->analysis, windows, error) : NULL;

	if (!times)
		return NULL;

	MxTable *table = mx_history_start_windows(call->analysis->profile, "mark", "Mark");

	mx_table_add_columns(table, &(MxColumn){ .key = "name", .heading = "Name" }, 1);
	for (guint i = 0; i < windows->len && mx_history_wants_row(table, call->analysis); i++) {
		mx_history_add_window(table, &g_array_index(windows, MxWindow, i), times[i]);
		mx_table_add_text(table, g_array_index(windows, MxWindow, i).name);
	}
	return mx_history_sort(table, call->analysis, call->command->name);
}

const MxCommand mx_command_marks = {
	.name = "marks",
	.help = "List the marks, each with the CPU time until the next",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_marks,
};
