#include "display/table/call-tree.h"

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

MxTable *mx_table_of_tree(const MxAnalysis *analysis, const char *title, const MxTally *tally)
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
