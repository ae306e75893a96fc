#include "display/report/listing.h"

#include <inttypes.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static bool lists_functions(const MxListing *listing)
{
	return listing->kind == MX_LISTING_FUNCTIONS || listing->kind == MX_LISTING_CALLS;
}

/* What stands for @metric in this kind of listing. */
static MxMetric adapt(const MxListing *listing, MxMetric metric)
{
	if (metric.kind != MX_METRIC_EVENT && !lists_functions(listing))
		metric.kind = MX_METRIC_NAME;
	if (listing->kind == MX_LISTING_CALLS)
		metric.flavour = MX_FLAVOUR_ATTRIBUTED;
	if (listing->kind == MX_LISTING_GROUPS)
		metric.flavour = MX_FLAVOUR_EXCLUSIVE;
	return metric;
}

MxColumn mx_listing_column(MxTable *table, const MxProfile *profile, const MxMetric *metric,
			   const MxTally *tally)
{
	g_autofree char *key = mx_metric_key(profile, metric);
	g_autofree char *heading = table->layout == MX_LAYOUT_METRICS
					   ? mx_metric_heading(profile, metric)
					   : mx_metric_title(profile, metric);
	MxColumn column = {
		.key = g_string_chunk_insert(table->strings, key),
		.heading = g_string_chunk_insert(table->strings, heading),
		.type = metric->kind == MX_METRIC_SIZE ? MX_COLUMN_INTEGER : MX_COLUMN_TEXT,
	};

	if (metric->kind == MX_METRIC_EVENT) {
		column.type = mx_event_is_time(profile->events->pdata[metric->event])
				      ? MX_COLUMN_SECONDS
				      : MX_COLUMN_INTEGER;
		column.percent = metric->percent;
		column.only_percent = !metric->value;
		column.total = mx_tally_total(tally, 0)[metric->event];
	}
	return column;
}

MxListing mx_listing_start(const MxCall *call, MxListingKind kind, const char *title,
			   const MxTally *tally)
{
	const MxAnalysis *analysis = call->analysis;
	MxListing listing = { analysis, kind, mx_table_new(call->command->name, MX_LAYOUT_METRICS),
			      g_array_new(FALSE, FALSE, sizeof(MxMetric)) };
	MxMetric sort = adapt(&listing, analysis->sort);
	g_autofree char *sort_title = mx_metric_title(analysis->profile, &sort);

	mx_table_set_title(listing.table, "%s: %s", title, sort_title);
	for (guint i = 0; i < analysis->metrics->len; i++) {
		MxMetric metric = adapt(&listing, g_array_index(analysis->metrics, MxMetric, i));

		if (metric.kind == MX_METRIC_NAME || !(metric.value || metric.percent) ||
		    mx_metrics_find(listing.metrics, &metric))
			continue;

		MxColumn column =
			mx_listing_column(listing.table, analysis->profile, &metric, tally);

		g_array_append_val(listing.metrics, metric);
		mx_table_add_columns(listing.table, &column, 1);
	}
	mx_table_add_columns(listing.table, &(MxColumn){ .key = "name", .heading = "Name" }, 1);
	return listing;
}

MxTable *mx_listing_finish(MxListing *listing)
{
	g_clear_pointer(&listing->metrics, g_array_unref);
	return g_steal_pointer(&listing->table);
}

MxEntry mx_entry_of_node(const MxTally *tally, uint32_t node)
{
	const int64_t *total = mx_tally_total(tally, node);

	return (MxEntry){ tally->nodes[node].item, node, total, total };
}

MxEntry mx_entry_of_class(const MxFlat *flat, uint32_t item)
{
	size_t at = (size_t)item * flat->events;

	return (MxEntry){ item, 0, flat->exclusive + at, flat->inclusive + at };
}

static int64_t weight_of(const MxEntry *entry, const MxMetric *metric)
{
	return (metric->flavour == MX_FLAVOUR_EXCLUSIVE ? entry->exclusive
							: entry->inclusive)[metric->event];
}

static const MxSymbol *symbol_of(const MxCatalog *catalog, uint32_t function)
{
	static const MxSymbol none;

	return mx_function(catalog, function)->symbol ?: &none;
}

static int compare_names(const MxListing *listing, uint32_t a, uint32_t b)
{
	MxCatalog *catalog = listing->analysis->profile->catalog;
	MxNameForm form = listing->analysis->name_form;
	int order = 0;

	if (lists_functions(listing))
		order = strcmp(mx_function_name(catalog, a, form),
			       mx_function_name(catalog, b, form));
	else if (listing->kind == MX_LISTING_OBJECTS)
		order = strcmp(mx_object(catalog, a)->name, mx_object(catalog, b)->name);
	return order ?: COMPARE(a, b);
}

static int compare_by(const MxListing *listing, const MxMetric *metric, const MxEntry *a,
		      const MxEntry *b)
{
	const MxCatalog *catalog = listing->analysis->profile->catalog;

	switch (metric->kind) {
	case MX_METRIC_EVENT:
		return COMPARE(weight_of(b, metric), weight_of(a, metric));
	case MX_METRIC_SIZE:
		return COMPARE(symbol_of(catalog, b->item)->size,
			       symbol_of(catalog, a->item)->size);
	case MX_METRIC_ADDRESS:
		return COMPARE(mx_function(catalog, a->item)->object,
			       mx_function(catalog, b->item)->object)
			       ?: COMPARE(symbol_of(catalog, a->item)->address,
					  symbol_of(catalog, b->item)->address);
	default:
		return compare_names(listing, a->item, b->item);
	}
}

static int compare_entries(const void *a, const void *b, void *context)
{
	const MxListing *listing = context;
	const MxEntry *first = a, *second = b;
	MxMetric metric = adapt(listing, listing->analysis->sort);
	int order = listing->analysis->sort_reversed ? compare_by(listing, &metric, second, first)
						     : compare_by(listing, &metric, first, second);

	return order ?: compare_names(listing, first->item, second->item);
}

void mx_listing_sort(const MxListing *listing, GArray *entries)
{
	g_array_sort_with_data(entries, compare_entries, (void *)listing);
}

GArray *mx_listing_sorted_classes(const MxListing *listing, const MxFlat *flat)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));

	for (guint i = 0; i < flat->classes->len; i++) {
		MxEntry entry = mx_entry_of_class(flat, g_array_index(flat->classes, uint32_t, i));

		g_array_append_val(entries, entry);
	}
	mx_listing_sort(listing, entries);
	return entries;
}

GArray *mx_listing_sorted_children(const MxListing *listing, const MxTally *tally, uint32_t node)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));
	uint32_t end = node + tally->nodes[node].size;

	for (uint32_t child = node + 1; child < end; child += tally->nodes[child].size) {
		MxEntry entry = mx_entry_of_node(tally, child);

		g_array_append_val(entries, entry);
	}
	mx_listing_sort(listing, entries);
	return entries;
}

bool mx_listing_has_room(const MxListing *listing)
{
	return !listing->analysis->limit || listing->table->rows->len < listing->analysis->limit;
}

void mx_listing_add_cell(MxTable *table, const MxProfile *profile, const MxMetric *metric,
			 const MxEntry *entry)
{
	const MxCatalog *catalog = profile->catalog;

	if (metric->kind == MX_METRIC_EVENT)
		mx_table_add_number(table, weight_of(entry, metric));
	else if (metric->kind == MX_METRIC_SIZE)
		mx_table_add_number(table, MIN(symbol_of(catalog, entry->item)->size, INT64_MAX));
	else
		mx_table_add_printf(table, "%u:0x%08" PRIx64,
				    mx_function(catalog, entry->item)->object,
				    symbol_of(catalog, entry->item)->address);
}

void mx_listing_add(MxListing *listing, const MxEntry *entry, const char *name,
		    const MxRowStyle *style)
{
	g_autofree char *own =
		name ? NULL : mx_analysis_function_name(listing->analysis, entry->item);

	mx_table_add_row(listing->table, style);
	for (guint i = 0; i < listing->metrics->len; i++)
		mx_listing_add_cell(listing->table, listing->analysis->profile,
				    &g_array_index(listing->metrics, MxMetric, i), entry);
	mx_table_add_text(listing->table, name ?: own);
}
