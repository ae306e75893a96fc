#include "display/commands/command.h"
#include "display/query/invert.h"
#include "display/table/call-tree.h"

static MxTable *report_bottomup(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	guint64 wanted = UINT32_MAX;

	if (call->arguments[0] &&
	    !g_ascii_string_to_unsigned(call->arguments[0], 10, 1, UINT32_MAX, &wanted, NULL)) {
		mx_fail(error, MX_ERROR_USAGE, "the depth is a whole number of levels, from 1");
		return NULL;
	}
	g_autoptr(MxTally) stacks = mx_query_stacks(analysis, error);

	if (!stacks)
		return NULL;
	if (analysis->limit)
		wanted = MIN(wanted, analysis->limit);

	uint32_t depth = wanted;
	g_autoptr(MxTally) inverted = mx_tally_invert(stacks, &depth);

	if (depth < wanted)
		mx_analysis_warn(
			analysis,
			"the tree is too large to show below depth %u; select fewer stacks", depth);
	return mx_table_of_tree(call->analysis, "Functions Bottom-up Tree. Metric", inverted);
}

const MxCommand mx_command_bottomup = {
	.name = "bottomup",
	.usage = "[DEPTH]",
	.help = "Show where time is spent, and under each function the tree of its callers",
	.optional = 1,
	.report = report_bottomup,
};
