#include "display/table/cells.h"

#include "common/base/text.h"

void mx_table_add_command(MxTable *table, const MxExperiment *experiment)
{
	g_autofree char *command =
		mx_text_command_line((const char *const *)experiment->manifest->command);

	mx_table_add_text(table, command);
}

void mx_table_add_selection(MxTable *table, const MxAnalysis *analysis)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < analysis->selection->len; i++) {
		const MxCondition *condition = analysis->selection->pdata[i];

		g_ptr_array_add(lines,
				g_strjoin(" ", condition->owner ?: "slice", condition->text, NULL));
	}
	mx_table_add_lines(table, lines);
}
