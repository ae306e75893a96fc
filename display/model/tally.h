/* The answer to a query: a tree with a weight for each event at each node. */
#pragma once

#include <stddef.h>

#include "display/model/tree.h"

typedef struct {
	uint32_t item;
	uint32_t parent;
	uint32_t size;  /* of its subtree, with itself */
	uint32_t depth; /* the root's is 0 */
} MxTallyNode;

/** Nodes are in preorder: node 0, with item 0, is the total, and a subtree is a range. */
typedef struct {
	uint32_t count;
	unsigned events;
	MxTallyNode *nodes;
	int64_t *own;    /* @events for each node */
	int64_t *totals; /* likewise, of its subtree */
} MxTally;

typedef struct {
	uint32_t node;
	uint32_t event;
	int64_t weight;
} MxWeight;

/** The part of @tree that leads to the nodes of @weights (MxWeight). */
MxTally *mx_tally_new(const MxTree *tree, const GArray *weights, unsigned events);

static inline int64_t *mx_tally_own(const MxTally *tally, uint32_t node)
{
	return tally->own + (size_t)node * tally->events;
}

static inline int64_t *mx_tally_total(const MxTally *tally, uint32_t node)
{
	return tally->totals + (size_t)node * tally->events;
}

static inline void mx_weights_add(int64_t *sums, const int64_t *weights, unsigned events)
{
	for (unsigned i = 0; i < events; i++)
		sums[i] += weights[i];
}

/** For each node, its nearest ancestor with the same item, or 0. Free with g_free(). */
uint32_t *mx_tally_find_repeats(const MxTally *tally, uint32_t item_count);

void mx_tally_free(MxTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxTally, mx_tally_free)

/** Weights by class, wherever in a tally the class occurs. The root is in no class. */
typedef struct {
	GArray *classes; /* uint32_t: those that occur */
	unsigned events;
	int64_t *exclusive; /* @events for each class */
	int64_t *inclusive; /* likewise; recursion counts once */
} MxFlat;

/** @classes gives each item's class, below @class_count. If it is NULL, an item is its class. */
MxFlat *mx_tally_flatten(const MxTally *tally, const uint32_t *classes, uint32_t class_count);

void mx_flat_free(MxFlat *flat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxFlat, mx_flat_free)
