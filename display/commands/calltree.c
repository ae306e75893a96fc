#include "display/table/branches.h"

static MxTable *report_calltree(MxCall *call, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	return tally ? mx_report_branches(call, "Functions Call Tree. Metric", tally) : NULL;
}

const MxCommand mx_command_calltree = {
	.name = "calltree",
	.alias = "ctree",
	.help = "Show the tree of calls from the top",
	.report = report_calltree,
};
