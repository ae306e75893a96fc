/* The answer to a query: a tree with a weight for each event at each node. */
#pragma once

#include <stddef.h>

#include "display/model/profile.h"
#include "display/model/tree.h"

#define MX_MAX_SIDES 16

/**
 * What the weights of a node mean. First come those of each side, for each of the profile's events.
 * If there are several sides, two more such blocks follow for the statistics: the weights that
 * samples saw, and the sums of their squares. All of them add up as weights do.
 */
typedef struct {
	unsigned count;  /* 1 unless sides are being compared; side 0 is the baseline */
	unsigned events; /* of the profile */

	double noise; /* as in MxAnalysis */
	double square_units[MX_MAX_EVENTS];
	/** For each side and event, the weight in its threads and times before other conditions. */
	int64_t frames[MX_MAX_SIDES * MX_MAX_EVENTS];
} MxSides;

static inline unsigned mx_sides_sampled(const MxSides *sides)
{
	return sides->count * sides->events;
}

static inline unsigned mx_sides_squares(const MxSides *sides)
{
	return 2 * sides->count * sides->events;
}

static inline unsigned mx_sides_width(const MxSides *sides)
{
	return sides->count > 1 ? 3 * sides->count * sides->events : sides->events;
}

typedef struct {
	uint32_t item;
	uint32_t parent;
	uint32_t size;  /* of its subtree, with itself */
	uint32_t depth; /* the root's is 0 */
} MxTallyNode;

/** Nodes are in preorder: node 0, with item 0, is the total, and a subtree is a range. */
typedef struct {
	uint32_t count;
	unsigned events; /* weights for each node: see mx_tally_index() */
	MxTallyNode *nodes;
	int64_t *own;    /* @events for each node */
	int64_t *totals; /* likewise, of its subtree */
	MxSides sides;
} MxTally;

typedef struct {
	uint32_t node;
	uint32_t event;
	int64_t weight;
} MxWeight;

/** The part of @tree that leads to the nodes of @weights (MxWeight). */
MxTally *mx_tally_new(const MxTree *tree, const GArray *weights, unsigned events);

/** The same, but it takes @weights, and so needs less memory. */
MxTally *mx_tally_take(const MxTree *tree, GArray *weights, unsigned events);

/** Which weight of a node is @side's for the profile's @event. */
static inline unsigned mx_tally_index(const MxTally *tally, unsigned side, unsigned event)
{
	return side * tally->sides.events + event;
}

/** The largest weight for @event that any side has among the @weights of a node. */
int64_t mx_tally_largest(const MxTally *tally, const int64_t *weights, unsigned event);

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
