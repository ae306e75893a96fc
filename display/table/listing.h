/*
 * Builds tables of metrics under the user's choice of columns, order and limit. While sides are
 * compared, a metric has several columns.
 */
#pragma once

#include "display/analysis/row.h"
#include "display/query/analysis.h"
#include "display/query/query.h"
#include "display/table/table.h"

typedef enum {
	MX_LISTING_FUNCTIONS,
	MX_LISTING_CALLS,   /* of functions, with one attributed value for each event */
	MX_LISTING_OBJECTS, /* exclusive and inclusive values, without sizes and addresses */
	MX_LISTING_GROUPS,  /* one exclusive value for each event */
} MxListingKind;

typedef struct {
	const MxAnalysis *analysis;
	MxListingKind kind;
	MxTable *table;            /* ends in the name; a report may add columns */
	GArray *metrics;           /* MxMetric: the columns before the name */
	const MxTally *tally;      /* must outlive the listing */
	const uint32_t *functions; /* of each item, where items are finer than functions; or NULL */
} MxListing;

/** Starts a table whose title is @title and the sort metric's. Shares are of @tally's total. */
MxListing mx_listing_start(const MxAnalysis *analysis, MxListingKind kind, const char *title,
			   const MxTally *tally);

/** Adds to @table, which it takes, the columns of @metrics (MxMetric) other than the name. */
MxListing mx_listing_adopt(const MxAnalysis *analysis, MxListingKind kind, MxTable *table,
			   const GArray *metrics, const MxTally *tally);

/** Adds @column before the name. Its cell follows those of mx_listing_add_cells(). */
void mx_listing_insert_column(MxListing *listing, const MxColumn *column);

/** Adds the cells of @entry for the metrics, to a row that the report has started. */
void mx_listing_add_cells(MxListing *listing, const MxEntry *entry);

/** What stands for @metric in this kind of listing. */
MxMetric mx_listing_adapt(const MxListing *listing, MxMetric metric);

MxRow mx_listing_row(const MxListing *listing, const MxEntry *entry);

/** The function that @item is or is a part of, in a listing of functions or calls. */
static inline uint32_t mx_listing_function(const MxListing *listing, uint32_t item)
{
	return listing->functions ? listing->functions[item] : item;
}

/** An empty one if that function has none. */
const MxSymbol *mx_listing_symbol(const MxListing *listing, uint32_t item);

/** An MxEntry for each class of @flat, in the user's order. */
GArray *mx_listing_sorted_classes(const MxListing *listing, const MxFlat *flat);

/** The same, but it may end with the last that the limit allows. */
GArray *mx_listing_first_classes(const MxListing *listing, const MxFlat *flat);

/** An MxEntry for each child of @node, likewise. */
GArray *mx_listing_sorted_children(const MxListing *listing, const MxTally *tally, uint32_t node);

/** Puts an array of MxEntry in the user's order. */
void mx_listing_sort(const MxListing *listing, GArray *entries);

/** Whether the limit allows another row. */
bool mx_listing_has_room(const MxListing *listing);

/** Adds a row. Without a @name, @entry is a function. @style may be NULL. */
void mx_listing_add(MxListing *listing, const MxEntry *entry, const char *name,
		    const MxRowStyle *style);

/** Ends @listing and returns its table. */
MxTable *mx_listing_finish(MxListing *listing);

/**
 * Adds @column for @side of @table->sides, and after the first side a column for each further
 * MxColumnPart: programs get them all, whatever @mode shows to people.
 */
void mx_side_add_columns(MxTable *table, MxColumn column, unsigned side, MxCompareMode mode);
