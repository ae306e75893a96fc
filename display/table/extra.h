/* Columns of a listing of groups that are not metrics. */
#pragma once

#include "display/analysis/group/level.h"
#include "display/table/listing.h"

typedef struct {
	MxColumn column;
	unsigned sides;
	size_t groups;
	int64_t *values; /* for each side: of the total, then of each group */
} MxExtra;

/** An empty array of MxExtra. */
GArray *mx_extras_new(void);

/** Adds one that is 0 for the groups that @level has so far. @extras owns its values. */
MxExtra mx_extra_append(GArray *extras, const MxLevel *level, MxColumn column);

/** Adds @amount to the group with @item, and to the total. */
void mx_extra_add(const MxExtra *extra, uint32_t item, unsigned side, int64_t amount);

void mx_extras_add_columns(MxListing *listing, const GArray *extras);

/** @group is NULL for the total. */
void mx_extras_add_cells(MxListing *listing, const GArray *extras, const MxGroup *group);
