/* Builds tables of metrics under the user's choice of columns, order and limit. */
#pragma once

#include "display/model/query.h"
#include "display/shell/command.h"

typedef enum {
	MX_LISTING_FUNCTIONS,
	MX_LISTING_CALLS,   /* of functions, with one attributed value for each event */
	MX_LISTING_OBJECTS, /* exclusive and inclusive values, without sizes and addresses */
	MX_LISTING_GROUPS,  /* one exclusive value for each event */
} MxListingKind;

/** What a row is about. Both weights are the same where a listing has only one. */
typedef struct {
	uint32_t item; /* a function, a load object or the value of a key */
	uint32_t node; /* for the report's own use */
	const int64_t *exclusive;
	const int64_t *inclusive;
} MxEntry;

typedef struct {
	const MxAnalysis *analysis;
	MxListingKind kind;
	MxTable *table;  /* ends in the name; a report may add columns */
	GArray *metrics; /* MxMetric: the columns before the name */
} MxListing;

/** Starts a table whose title is @title and the sort metric's. Shares are of @tally's total. */
MxListing mx_listing_start(const MxCall *call, MxListingKind kind, const char *title,
			   const MxTally *tally);

/** The column for @metric. Its strings belong to @table. */
MxColumn mx_listing_column(MxTable *table, const MxProfile *profile, const MxMetric *metric,
			   const MxTally *tally);

/** Adds the cell of @entry for @metric. */
void mx_listing_add_cell(MxTable *table, const MxProfile *profile, const MxMetric *metric,
			 const MxEntry *entry);

MxEntry mx_entry_of_node(const MxTally *tally, uint32_t node);
MxEntry mx_entry_of_class(const MxFlat *flat, uint32_t item);

/** An MxEntry for each class of @flat, in the user's order. */
GArray *mx_listing_sorted_classes(const MxListing *listing, const MxFlat *flat);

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
