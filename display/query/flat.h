/* What tally.c and flat.c share with the queries. */
#pragma once

#include "display/model/bits.h"
#include "display/query/tally.h"

/** Whether @weights (MxWeight) lead to only a small part of @tree. */
static inline bool mx_weights_are_few(const MxTree *tree, const GArray *weights)
{
	return weights->len < tree->count / 64;
}

/** The nodes of @weights (MxWeight) and all above them. Free with g_free(). */
MxBits *mx_weights_find_nodes(const MxTree *tree, const GArray *weights);

/** With room for @class_count classes, of which none occurs. */
MxFlat *mx_flat_new(uint32_t class_count, unsigned events);

/**
 * What flattening the tally of @weights, which it takes, would give. None is the root's. Adds
 * them up in @total, an empty tally.
 */
MxFlat *mx_flat_take(const MxTree *tree, GArray *weights, MxTally *total);
