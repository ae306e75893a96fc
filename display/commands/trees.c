/* The trees of calls, from the top and from the bottom. */
#include "display/commands/command.h"
#include "display/query/invert.h"
#include "display/table/listing.h"

typedef struct {
	uint32_t node;
	bool has_sibling_below;
} PendingNode;

static void push_children(const MxListing *listing, const MxTally *tally, uint32_t node,
			  GArray *pending)
{
	g_autoptr(GArray) children = mx_listing_sorted_children(listing, tally, node);

	for (guint i = children->len; i--;) {
		PendingNode child = { g_array_index(children, MxEntry, i).node,
				      i + 1 < children->len };

		g_array_append_val(pending, child);
	}
}

/* The table that shows @tally, whose items are functions, as a tree. */
static MxTable *table_of_tree(const MxAnalysis *analysis, const char *title, const MxTally *tally)
{
	MxListing listing = mx_listing_start(analysis, MX_LISTING_CALLS, title, tally);
	g_autoptr(GArray) pending = g_array_new(FALSE, TRUE, sizeof(PendingNode));

	mx_table_add_columns(listing.table,
			     &(MxColumn){ .key = "depth", .type = MX_COLUMN_INTEGER }, 1);
	g_array_set_size(pending, 1);
	while (pending->len && mx_listing_has_room(&listing) &&
	       mx_may_continue(analysis->interrupt, NULL)) {
		PendingNode next = g_array_index(pending, PendingNode, pending->len - 1);
		MxEntry entry = mx_entry_of_node(tally, next.node);
		uint32_t depth = tally->nodes[next.node].depth;

		g_array_set_size(pending, pending->len - 1);
		mx_listing_add(&listing, &entry, NULL,
			       &(MxRowStyle){ .level = depth + 1,
					      .has_sibling_below = next.has_sibling_below });
		mx_table_add_number(listing.table, depth);
		push_children(&listing, tally, next.node, pending);
	}
	return mx_listing_finish(&listing);
}

static MxTable *report_calltree(MxCall *call, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	return tally ? table_of_tree(call->analysis, "Functions Call Tree. Metric", tally) : NULL;
}

const MxCommand mx_command_calltree = {
	.name = "calltree",
	.alias = "ctree",
	.help = "Show the tree of calls from the top",
	.report = report_calltree,
};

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
	return table_of_tree(call->analysis, "Functions Bottom-up Tree. Metric", inverted);
}

const MxCommand mx_command_bottomup = {
	.name = "bottomup",
	.usage = "[DEPTH]",
	.help = "Show where time is spent, and under each function the tree of its callers",
	.report = report_bottomup,
};
