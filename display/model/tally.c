#include "display/model/tally.h"

/* Gives each node of @tree that is needed the size of its subtree, and returns the last one. */
static uint32_t measure_subtrees(const MxTree *tree, const GArray *weights, uint32_t *sizes)
{
	uint32_t last = 0;

	sizes[0] = 1;
	for (guint i = 0; i < weights->len; i++) {
		uint32_t node = g_array_index(weights, MxWeight, i).node;

		sizes[node] = 1;
		last = MAX(last, node);
	}
	for (uint32_t node = last; node; node--) {
		uint32_t parent = tree->nodes[node].parent;

		if (sizes[node])
			sizes[parent] = MAX(sizes[parent], 1) + sizes[node];
	}
	return last;
}

MxTally *mx_tally_new(const MxTree *tree, const GArray *weights, unsigned events)
{
	/* Holds a node's size, and once the node is placed, its place. */
	g_autofree uint32_t *numbers = g_new0(uint32_t, tree->count);
	uint32_t last = measure_subtrees(tree, weights, numbers);
	MxTally *tally = g_new(MxTally, 1);

	tally->count = numbers[0];
	tally->events = events;
	tally->sides = (MxSides){ .count = 1, .events = events };
	tally->nodes = g_new0(MxTallyNode, tally->count);
	tally->own = g_new0(int64_t, (size_t)tally->count * events);
	tally->totals = g_new0(int64_t, (size_t)tally->count * events);
	tally->nodes[0].size = 1;
	numbers[0] = 0;
	for (uint32_t node = 1; node <= last; node++) {
		if (!numbers[node])
			continue;

		/* A parent's size counts the children placed so far. */
		uint32_t above = numbers[tree->nodes[node].parent];
		MxTallyNode *parent = &tally->nodes[above];
		uint32_t place = above + parent->size;

		parent->size += numbers[node];
		numbers[node] = place;
		tally->nodes[place] =
			(MxTallyNode){ tree->nodes[node].item, above, 1, parent->depth + 1 };
	}
	for (guint i = 0; i < weights->len; i++) {
		const MxWeight *weight = &g_array_index(weights, MxWeight, i);

		mx_tally_own(tally, numbers[weight->node])[weight->event] += weight->weight;
		mx_tally_total(tally, numbers[weight->node])[weight->event] += weight->weight;
	}
	for (uint32_t node = tally->count - 1; node; node--)
		mx_weights_add(mx_tally_total(tally, tally->nodes[node].parent),
			       mx_tally_total(tally, node), events);
	return tally;
}

int64_t mx_tally_largest(const MxTally *tally, const int64_t *weights, unsigned event)
{
	int64_t largest = 0;

	for (unsigned side = 0; side < tally->sides.count; side++)
		largest = MAX(largest, weights[mx_tally_index(tally, side, event)]);
	return largest;
}

void mx_tally_free(MxTally *tally)
{
	if (!tally)
		return;
	g_free(tally->nodes);
	g_free(tally->own);
	g_free(tally->totals);
	g_free(tally);
}

uint32_t *mx_tally_find_repeats(const MxTally *tally, uint32_t item_count)
{
	g_autofree uint32_t *innermost = g_new0(uint32_t, item_count);
	uint32_t *repeats = g_new0(uint32_t, tally->count);

	for (uint32_t node = 1; node < tally->count; node++) {
		for (uint32_t left = node - 1; left != tally->nodes[node].parent;
		     left = tally->nodes[left].parent)
			innermost[tally->nodes[left].item] = repeats[left];
		repeats[node] = innermost[tally->nodes[node].item];
		innermost[tally->nodes[node].item] = node;
	}
	return repeats;
}

MxFlat *mx_tally_flatten(const MxTally *tally, const uint32_t *classes, uint32_t class_count)
{
	/* Where the subtree of each class's latest outermost node ends. */
	g_autofree uint32_t *ends = g_new0(uint32_t, class_count);
	unsigned events = tally->events;
	MxFlat *flat = g_new(MxFlat, 1);

	flat->classes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	flat->events = events;
	flat->exclusive = g_new0(int64_t, (size_t)class_count * events);
	flat->inclusive = g_new0(int64_t, (size_t)class_count * events);
	for (uint32_t node = 1; node < tally->count; node++) {
		uint32_t which =
			classes ? classes[tally->nodes[node].item] : tally->nodes[node].item;
		size_t at = (size_t)which * events;

		mx_weights_add(flat->exclusive + at, mx_tally_own(tally, node), events);
		if (node < ends[which])
			continue;
		if (!ends[which])
			g_array_append_val(flat->classes, which);
		ends[which] = node + tally->nodes[node].size;
		mx_weights_add(flat->inclusive + at, mx_tally_total(tally, node), events);
	}
	return flat;
}

void mx_flat_free(MxFlat *flat)
{
	if (!flat)
		return;
	g_array_unref(flat->classes);
	g_free(flat->exclusive);
	g_free(flat->inclusive);
	g_free(flat);
}
