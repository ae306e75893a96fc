#include "display/commands/lookup.h"
#include "display/table/listing.h"

static void add_function(MxListing *listing, const MxEntry *entry)
{
	const MxAnalysis *analysis = listing->analysis;
	MxTable *table = listing->table;
	MxCatalog *catalog = analysis->profile->catalog;
	const MxObject *object = mx_object(catalog, mx_function(catalog, entry->item)->object);
	const char *file = mx_function_source_file(catalog, entry->item);
	g_autofree char *name = mx_analysis_function_name(analysis, entry->item);

	mx_table_add_row(table, NULL);
	mx_table_add_text(table, name);
	mx_listing_add_cells(listing, entry);
	mx_table_add_text(table, *file ? file : "(unknown)");
	mx_table_add_text(table, *object->path ? object->path : object->name);
	mx_table_add_text(table, mx_function_name(catalog, entry->item, MX_NAME_MANGLED));
}

/* A record for each of the first @count @entries. */
static MxTable *tabulate(const MxCall *call, const MxTally *tally, const GArray *entries,
			 guint count)
{
	static const MxColumn details[] = {
		{ .key = "source_file", .heading = "Source File" },
		{ .key = "load_object", .heading = "Load Object" },
		{ .key = "mangled", .heading = "Mangled Name" },
	};
	g_autoptr(GArray) metrics = mx_analysis_metrics(call->analysis);
	MxTable *table = mx_table_new(MX_LAYOUT_RECORDS);

	mx_table_add_columns(table, &(MxColumn){ .key = "name", .heading = "" }, 1);

	MxListing listing =
		mx_listing_adopt(call->analysis, MX_LISTING_FUNCTIONS, table, metrics, tally);

	mx_table_add_columns(table, details, G_N_ELEMENTS(details));
	for (guint i = 0; i < count && mx_may_continue(call->analysis->interrupt, NULL); i++)
		add_function(&listing, &g_array_index(entries, MxEntry, i));
	return mx_listing_finish(&listing);
}

static MxTable *report_fsingle(MxCall *call, GError **error)
{
	g_autoptr(GArray) found =
		mx_call_find_functions(call, call->arguments[0], call->arguments[1], error);
	g_autoptr(MxTally) tally = found ? mx_query_stacks(call->analysis, error) : NULL;

	if (!tally)
		return NULL;

	g_autoptr(MxFlat) flat =
		mx_tally_flatten(tally, NULL, call->analysis->profile->catalog->functions->len);
	g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));

	for (guint i = 0; i < found->len; i++) {
		uint32_t function = g_array_index(found, uint32_t, i);
		MxEntry entry = function == MX_FUNCTION_TOTAL ? mx_entry_of_node(tally, 0)
							      : mx_entry_of_class(flat, function);

		g_array_append_val(entries, entry);
	}
	return tabulate(call, tally, entries, entries->len);
}

static MxTable *report_fsummary(MxCall *call, GError **error)
{
	const MxAnalysis *analysis = call->analysis;
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	if (!tally)
		return NULL;

	g_autoptr(MxFlat) flat =
		mx_tally_flatten(tally, NULL, analysis->profile->catalog->functions->len);
	MxListing listing = mx_listing_start(call->analysis, MX_LISTING_FUNCTIONS,
					     "Functions sorted by metric", tally);
	g_autoptr(GArray) entries = mx_listing_sorted_classes(&listing, flat);
	g_autoptr(MxTable) titled = mx_listing_finish(&listing);
	MxEntry total = mx_entry_of_node(tally, 0);

	g_array_prepend_val(entries, total);

	MxTable *table =
		tabulate(call, tally, entries, MIN(entries->len, analysis->limit ?: G_MAXUINT));

	mx_table_set_title(table, "%s", titled->title);
	return table;
}

const MxCommand mx_command_fsingle = {
	.name = "fsingle",
	.usage = "FUNCTION [N]",
	.help = "Show all that is known of the functions with a name, or of the Nth",
	.flags = MX_COMMAND_REST,
	.completion = MX_COMPLETE_FUNCTION,
	.report = report_fsingle,
};

const MxCommand mx_command_fsummary = {
	.name = "fsummary",
	.help = "Show all that is known of each function, by the sort metric",
	.report = report_fsummary,
};
