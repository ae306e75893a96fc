/* The reports that rank lines and instructions. */
#include "display/analysis/code/pc.h"
#include "display/commands/command.h"
#include "display/table/listing.h"

/** Says what a report ranks. */
typedef struct {
	const char *title;
	MxView *(*view)(MxAnalysis *analysis);
	uint32_t (*count)(MxAnalysis *analysis);
	uint32_t (*function)(MxAnalysis *analysis, uint32_t item);
	/** Orders the items of one function. */
	uint64_t (*position)(MxAnalysis *analysis, uint32_t item);
	/** Adds a row with cells for the first @column_count columns. */
	void (*add)(MxListing *listing, MxAnalysis *analysis, const MxEntry *entry);
	size_t column_count;
} Ranking;

static const MxColumn columns[] = {
	{ .key = "function" },
	{ .key = "file" },
	{ .key = "line", .type = MX_COLUMN_INTEGER },
	{ .key = "offset", .type = MX_COLUMN_INTEGER },
};

static void add_place_cells(MxTable *table, MxAnalysis *analysis, uint32_t index)
{
	MxPlace place = mx_place(mx_places(analysis), index);
	g_autofree char *function = mx_analysis_function_name(analysis, place.function);

	mx_table_add_text(table, function);
	mx_table_add_text(table, *place.file ? place.file : NULL);
	mx_table_add_number(table, place.line ? (int64_t)place.line : MX_NO_NUMBER);
}

static MxView *view_lines(MxAnalysis *analysis)
{
	return mx_places_view(mx_places(analysis));
}

static uint32_t count_lines(MxAnalysis *analysis)
{
	return mx_places_count(mx_places(analysis));
}

static uint32_t function_of_line(MxAnalysis *analysis, uint32_t item)
{
	return mx_place(mx_places(analysis), item).function;
}

static uint64_t position_of_line(MxAnalysis *analysis, uint32_t item)
{
	return mx_place(mx_places(analysis), item).line;
}

static void add_line(MxListing *listing, MxAnalysis *analysis, const MxEntry *entry)
{
	g_autofree char *name = mx_place_name(mx_places(analysis), entry->item);

	mx_listing_add(listing, entry, name, NULL);
	add_place_cells(listing->table, analysis, entry->item);
}

static MxView *view_pcs(MxAnalysis *analysis)
{
	return mx_pcs_view(mx_pcs(analysis));
}

static uint32_t count_pcs(MxAnalysis *analysis)
{
	return mx_pcs_count(mx_pcs(analysis));
}

static uint32_t function_of_pc(MxAnalysis *analysis, uint32_t item)
{
	return mx_pc(mx_pcs(analysis), item)->function;
}

static uint64_t position_of_pc(MxAnalysis *analysis, uint32_t item)
{
	return mx_pc(mx_pcs(analysis), item)->offset;
}

static void add_pc(MxListing *listing, MxAnalysis *analysis, const MxEntry *entry)
{
	const MxPc *pc = mx_pc(mx_pcs(analysis), entry->item);
	g_autofree char *name = mx_pc_name(analysis, pc);
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	mx_listing_add(listing, entry, name, NULL);
	mx_pc_places(analysis, pc, places);
	add_place_cells(listing->table, analysis, g_array_index(places, uint32_t, 0));
	mx_table_add_number(listing->table,
			    pc->kind ? (int64_t)mx_pc_displacement(pc) : MX_NO_NUMBER);
}

static int compare_positions(const void *a, const void *b, void *context)
{
	const MxCall *call = context;
	const Ranking *ranking = call->command->data;
	uint64_t first = ranking->position(call->analysis, *(const uint32_t *)a);
	uint64_t second = ranking->position(call->analysis, *(const uint32_t *)b);

	return (first > second) - (first < second);
}

/*
 * Ties go by item, so items are numbered by position, and not by which report first asked for them.
 * Returns the entries with their own items again.
 */
static GArray *rank(MxCall *call, MxListing *listing, MxFlat *flat)
{
	const Ranking *ranking = call->command->data;
	GArray *items = flat->classes, *entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));
	g_autofree uint32_t *functions = g_new(uint32_t, items->len);

	g_array_sort_with_data(items, compare_positions, call);
	for (guint i = 0; i < items->len; i++) {
		MxEntry entry = mx_entry_of_class(flat, g_array_index(items, uint32_t, i));

		functions[i] = ranking->function(call->analysis, entry.item);
		entry.item = i;
		g_array_append_val(entries, entry);
	}
	listing->functions = functions;
	mx_listing_sort(listing, entries);
	listing->functions = NULL;
	for (guint i = 0; i < entries->len; i++) {
		MxEntry *entry = &g_array_index(entries, MxEntry, i);

		entry->item = g_array_index(items, uint32_t, entry->item);
	}
	return entries;
}

static MxTable *report_ranking(MxCall *call, GError **error)
{
	const Ranking *ranking = call->command->data;
	MxAnalysis *analysis = call->analysis;
	g_autoptr(MxTally) tally = mx_query_view(analysis, ranking->view(analysis), error);

	if (!tally)
		return NULL;

	uint32_t count = ranking->count(analysis);
	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, NULL, count);
	MxListing listing =
		mx_listing_start(call->analysis, MX_LISTING_FUNCTIONS, ranking->title, tally);
	g_autoptr(GArray) entries = rank(call, &listing, flat);
	g_autofree uint32_t *functions = g_new(uint32_t, count);
	MxEntry total = mx_entry_of_node(tally, 0);

	listing.functions = functions;
	mx_table_add_columns(listing.table, columns, ranking->column_count);
	g_array_prepend_val(entries, total);
	for (guint i = 0; i < entries->len && mx_listing_has_room(&listing); i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);

		functions[entry->item] = ranking->function(analysis, entry->item);
		ranking->add(&listing, analysis, entry);
	}
	return mx_listing_finish(&listing);
}

const MxCommand mx_command_lines = {
	.section = "Lines and instructions",
	.name = "lines",
	.help = "Show source lines by the sort metric",
	.data = &(const Ranking){ "Lines sorted by metric", view_lines, count_lines,
				  function_of_line, position_of_line, add_line,
				  G_N_ELEMENTS(columns) - 1 },
	.report = report_ranking,
};

const MxCommand mx_command_pcs = {
	.name = "pcs",
	.help = "Show instructions by the sort metric",
	.data = &(const Ranking){ "PCs sorted by metric", view_pcs, count_pcs, function_of_pc,
				  position_of_pc, add_pc, G_N_ELEMENTS(columns) },
	.report = report_ranking,
};
