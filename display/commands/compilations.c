/* The reports that list compilations. */
#include "display/commands/command.h"
#include "display/table/history.h"

typedef struct {
	GArray *(*select)(MxAnalysis *analysis, GError **error);
	const char *title, *sorted_title;
} Log;

static MxTable *report_compilations(MxCall *call, GError **error)
{
	const Log *log = call->command->data;
	MxAnalysis *analysis = call->analysis;
	g_autoptr(GArray) moments = log->select(analysis, error);
	g_autoptr(MxCodeTimes) times = moments ? mx_code_times_find(analysis, error) : NULL;

	if (!times)
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "%s: %u",
			   mx_history_is_sorted(analysis) ? log->sorted_title : log->title,
			   moments->len);
	mx_history_add_code_columns(table, analysis->profile,
				    log->select == mx_deoptimizations_select);
	for (guint i = 0; i < moments->len && mx_history_wants_row(table, analysis); i++)
		mx_history_add_code(table, analysis, g_array_index(moments, MxMoment, i).item,
				    times);
	return mx_history_sort(table, analysis, call->command->name);
}

const MxCommand mx_command_compilations = {
	.name = "compilations",
	.help = "List what the JVM compiled, and what became of it",
	.flags = MX_COMMAND_PER_SIDE,
	.data = &(const Log){ mx_compilations_select, "Compilations, in order of start",
			      "Compilations" },
	.report = report_compilations,
};

const MxCommand mx_command_deoptimizations = {
	.name = "deoptimizations",
	.alias = "deopts",
	.help = "List the compilations that the JVM gave up, in the order in which it did",
	.flags = MX_COMMAND_PER_SIDE,
	.data = &(const Log){ mx_deoptimizations_select,
			      "Deoptimized compilations, in order of end",
			      "Deoptimized compilations" },
	.report = report_compilations,
};
