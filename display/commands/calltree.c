#include "display/commands/command.h"
#include "display/table/call-tree.h"

static MxTable *report_calltree(MxCall *call, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	return tally ? mx_table_of_tree(call->analysis, "Functions Call Tree. Metric", tally)
		     : NULL;
}

const MxCommand mx_command_calltree = {
	.name = "calltree",
	.alias = "ctree",
	.help = "Show the tree of calls from the top",
	.report = report_calltree,
};
