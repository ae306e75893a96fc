/* Puts the rows of a listing in the user's order. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/array.h"
#include "display/table/listing.h"

typedef struct {
	MxEntry entry;
	long double rank; /* the largest comes first, and NAN last in either direction */
	long double tie;
} Ranked;

typedef struct {
	const MxListing *listing;
	MxMetric metric;
} ListingOrder;

static void rank_by_value(const ListingOrder *order, Ranked *ranked)
{
	const MxAnalysis *analysis = order->listing->analysis;
	unsigned sides = order->listing->tally->sides.count;
	unsigned side = MIN(analysis->sort_side ?: sides, sides) - 1;
	MxRow row = mx_listing_row(order->listing, &ranked->entry);

	ranked->rank = mx_row_value(&row, &order->metric, side);
	if (sides > 1 && analysis->sort_by != MX_COMPARE_OFF) {
		long double base = mx_row_value(&row, &order->metric, 0);

		ranked->tie = ranked->rank - base;
		ranked->rank =
			analysis->sort_by == MX_COMPARE_RATIO ? ranked->rank / base : ranked->tie;
	} else if (!analysis->sort_side) {
		/* So the limit hides neither what is new nor what is gone. */
		while (side--)
			ranked->rank =
				fmaxl(ranked->rank, mx_row_value(&row, &order->metric, side));
	}
}

static void rank(const ListingOrder *order, Ranked *ranked)
{
	const MxListing *listing = order->listing;
	uint32_t item = ranked->entry.item;

	if (mx_metric_is_measured(&order->metric)) {
		rank_by_value(order, ranked);
	} else if (order->metric.kind == MX_METRIC_SIZE) {
		ranked->rank = mx_listing_symbol(listing, item)->size;
	} else if (order->metric.kind == MX_METRIC_ADDRESS) {
		ranked->rank = -(long double)mx_function(listing->analysis->profile->catalog,
							 mx_listing_function(listing, item))
					->object;
		ranked->tie = -(long double)mx_listing_symbol(listing, item)->address;
	}
}

static int compare_names(const MxListing *listing, uint32_t a, uint32_t b)
{
	MxCatalog *catalog = listing->analysis->profile->catalog;
	MxNameForm form = listing->analysis->name_form;
	int order = 0;

	if (listing->kind == MX_LISTING_OBJECTS)
		order = strcmp(mx_object(catalog, a)->name, mx_object(catalog, b)->name);
	else if (listing->kind != MX_LISTING_GROUPS)
		order = strcmp(mx_function_name(catalog, mx_listing_function(listing, a), form),
			       mx_function_name(catalog, mx_listing_function(listing, b), form));
	return order ?: MX_COMPARE(a, b);
}

static int compare_ranks(const void *a, const void *b, void *context)
{
	const ListingOrder *order = context;
	const Ranked *first = a, *second = b;
	int direction = order->listing->analysis->sort_reversed ? -1 : 1;
	int result = MX_COMPARE(!!isnan(first->rank), !!isnan(second->rank))
			     ?: direction * (MX_COMPARE(second->rank, first->rank)
						     ?: MX_COMPARE(second->tie, first->tie));

	return result
		       ?: (order->metric.kind == MX_METRIC_NAME ? direction : 1) *
				  compare_names(order->listing, first->entry.item,
						second->entry.item);
}

void mx_listing_sort(const MxListing *listing, GArray *entries)
{
	if (entries->len < 2)
		return;

	ListingOrder order = { listing, mx_listing_adapt(listing, listing->analysis->sort) };
	g_autofree Ranked *ranked = g_new0(Ranked, entries->len);

	for (guint i = 0; i < entries->len; i++) {
		ranked[i].entry = g_array_index(entries, MxEntry, i);
		rank(&order, &ranked[i]);
	}
	qsort_r(ranked, entries->len, sizeof(*ranked), compare_ranks, &order);
	for (guint i = 0; i < entries->len; i++)
		g_array_index(entries, MxEntry, i) = ranked[i].entry;
}

/* The weights in @flat, if the classes are simply in falling order of those; or else NULL. */
static const int64_t *find_plain_ranks(const ListingOrder *order, const MxFlat *flat)
{
	const MxListing *listing = order->listing;
	MxEntry first = mx_entry_of_class(flat, 0);
	MxRow row = mx_listing_row(listing, &first);

	return order->metric.kind == MX_METRIC_EVENT && listing->tally->sides.count == 1 &&
			       !listing->analysis->sort_reversed
		       ? mx_row_weights(&row, &order->metric) + order->metric.event
		       : NULL;
}

GArray *mx_listing_first_classes(const MxListing *listing, const MxFlat *flat)
{
	size_t wanted = listing->analysis->limit, count = 0;

	if (!wanted || wanted >= flat->classes->len / 2)
		return mx_listing_sorted_classes(listing, flat);

	ListingOrder order = { listing, mx_listing_adapt(listing, listing->analysis->sort) };
	g_autofree Ranked *best = g_new(Ranked, 2 * wanted);
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(MxEntry));
	const int64_t *weights = find_plain_ranks(&order, flat);
	int64_t least = 0;
	bool has_bar = false;

	/* Once they have been sorted, what does not beat the last of the wanted is out. */
	for (guint i = 0; i < flat->classes->len; i++) {
		uint32_t item = g_array_index(flat->classes, uint32_t, i);

		if (!has_bar || !weights || weights[(size_t)item * flat->events] >= least) {
			best[count] = (Ranked){ .entry = mx_entry_of_class(flat, item) };
			rank(&order, &best[count]);
			count += !has_bar ||
				 compare_ranks(&best[count], &best[wanted - 1], &order) < 0;
		}
		if (count < 2 * wanted && i + 1 < flat->classes->len)
			continue;
		qsort_r(best, count, sizeof(*best), compare_ranks, &order);
		count = wanted;
		has_bar = true;
		least = weights ? weights[(size_t)best[wanted - 1].entry.item * flat->events] : 0;
	}
	for (size_t i = 0; i < count; i++)
		g_array_append_val(entries, best[i].entry);
	return entries;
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
