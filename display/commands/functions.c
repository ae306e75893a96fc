#include "display/commands/object.h"
#include "display/table/listing.h"

static MxTable *report_functions(MxCall *call, GError **error)
{
	MxView *view = mx_analysis_view(call->analysis, call->analysis->mode);
	g_autoptr(MxTally) tally = NULL;
	g_autoptr(MxFlat) flat = mx_query_flat(call->analysis, view, &tally, error);

	if (!flat)
		return NULL;

	MxListing listing = mx_listing_start(call->analysis, MX_LISTING_FUNCTIONS,
					     "Functions sorted by metric", tally);
	g_autoptr(GArray) entries = mx_listing_first_classes(&listing, flat);
	MxEntry total = mx_entry_of_node(tally, 0);

	g_array_prepend_val(entries, total);
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++)
		mx_listing_add(&listing, &g_array_index(entries, MxEntry, i), NULL, NULL);
	return mx_listing_finish(&listing);
}

const MxCommand mx_command_functions = {
	.name = "functions",
	.help = "Show functions by the sort metric",
	.in_src = &mx_src_functions,
	.report = report_functions,
};
