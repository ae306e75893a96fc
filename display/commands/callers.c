#include "display/commands/command.h"
#include "display/query/calls.h"
#include "display/table/listing.h"

typedef struct {
	MxListing listing;
	const MxCallGraph *graph;
	const char *centre;
	bool block_is_empty;
} Blocks;

static void add_row(Blocks *self, const MxEntry *entry, const char *role, bool starred)
{
	mx_listing_add(&self->listing, entry, NULL,
		       &(MxRowStyle){ .starts_block = self->block_is_empty, .starred = starred });
	mx_table_add_text(self->listing.table, role);
	mx_table_add_text(self->listing.table, self->centre);
	self->block_is_empty = false;
}

static void add_neighbours(Blocks *self, uint32_t function, bool callers)
{
	const MxCallGraph *graph = self->graph;
	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));

	for (uint32_t at = (callers ? graph->first_in : graph->first_out)[function]; at;) {
		const MxCallEdge *edge = &g_array_index(graph->edges, MxCallEdge, at);
		const int64_t *weights = (callers ? graph->for_callers : graph->for_callees) +
					 (size_t)at * graph->events;
		MxEntry entry = { callers ? edge->caller : edge->callee, 0, weights, weights };

		g_array_append_val(entries, entry);
		at = callers ? edge->next_of_callee : edge->next_of_caller;
	}
	mx_listing_sort(&self->listing, entries);
	for (guint i = 0; i < entries->len; i++)
		add_row(self, &g_array_index(entries, MxEntry, i), callers ? "caller" : "callee",
			false);
}

static void add_block(Blocks *self, MxEntry entry)
{
	g_autofree char *name = mx_analysis_function_name(self->listing.analysis, entry.item);

	self->centre = name;
	self->block_is_empty = true;
	entry.inclusive = entry.exclusive;
	add_neighbours(self, entry.item, true);
	add_row(self, &entry, "self", true);
	add_neighbours(self, entry.item, false);
	self->centre = NULL;
}

static MxTable *report_callers_callees(MxCall *call, GError **error)
{
	static const MxColumn columns[] = { { .key = "role" }, { .key = "function" } };
	const MxAnalysis *analysis = call->analysis;
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	if (!tally)
		return NULL;

	uint32_t function_count = analysis->profile->catalog->functions->len;
	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, NULL, function_count);
	g_autoptr(MxCallGraph) graph = mx_call_graph_new(tally, function_count);
	g_autoptr(GArray) centres = mx_listing_sorted_classes(
		&(MxListing){ .analysis = analysis, .kind = MX_LISTING_FUNCTIONS, .tally = tally },
		flat);
	Blocks blocks = {
		.listing = mx_listing_start(call->analysis, MX_LISTING_CALLS,
					    "Callers and callees sorted by metric", tally),
		.graph = graph,
	};
	MxEntry total = mx_entry_of_node(tally, 0);

	mx_table_add_columns(blocks.listing.table, columns, G_N_ELEMENTS(columns));
	g_array_prepend_val(centres, total);
	for (guint i = 0; i < centres->len && (!analysis->limit || i < analysis->limit); i++)
		add_block(&blocks, g_array_index(centres, MxEntry, i));
	return mx_listing_finish(&blocks.listing);
}

const MxCommand mx_command_callers_callees = {
	.name = "callers-callees",
	.alias = "gprof",
	.help = "Show each function between its callers and its callees",
	.report = report_callers_callees,
};
