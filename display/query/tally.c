#include "display/query/tally.h"

#include "common/base/pages.h"
#include "display/query/flat.h"

typedef struct {
	uint32_t size;  /* of the subtree */
	uint32_t place; /* in the tally; until that is known, the size of the later siblings */
} Plot;

/* The nodes of a tree that lead to weights. The cost follows their number, not the tree's size. */
typedef struct {
	const MxTree *tree;
	MxBits *needed;
	uint32_t *before; /* for each word of @needed, how many come before it */
	uint32_t count;
	Plot *plots; /* one for each, in order */
} TallyLayout;

/* Climbs from all of them in step, so that their cache misses overlap. */
static void add_few(MxBits *needed, const MxTree *tree, const GArray *weights)
{
	g_autofree uint32_t *climbers = g_new0(uint32_t, weights->len);
	guint count = weights->len;

	for (guint i = 0; i < count; i++)
		climbers[i] = g_array_index(weights, MxWeight, i).node;
	while (count) {
		guint kept = 0;

		for (guint i = 0; i < count; i++) {
			climbers[kept] = climbers[i];
			kept += !mx_bits_have(needed, climbers[i]);
			mx_bits_add(needed, climbers[i]);
		}
		count = kept;
		for (guint i = 0; i < count; i++)
			climbers[i] = tree->nodes[climbers[i]].parent;
	}
}

MxBits *mx_weights_find_nodes(const MxTree *tree, const GArray *weights)
{
	MxBits *needed = mx_bits_new(tree->count);

	mx_bits_add(needed, 0);
	if (mx_weights_are_few(tree, weights)) {
		add_few(needed, tree, weights);
		return needed;
	}
	for (guint i = 0; i < weights->len; i++)
		mx_bits_add(needed, g_array_index(weights, MxWeight, i).node);
	for (uint32_t node = tree->count; (node = mx_bits_below(needed, node));)
		mx_bits_add(needed, tree->nodes[node].parent);
	return needed;
}

static void find_needed(TallyLayout *self, const GArray *weights)
{
	self->needed = mx_weights_find_nodes(self->tree, weights);
	self->before = mx_bits_count(self->needed, &self->count);
}

static Plot *plot_of(const TallyLayout *self, uint32_t node)
{
	return &self->plots[self->count == self->tree->count
				    ? node
				    : mx_bits_rank(self->needed, self->before, node)];
}

static void measure_subtrees(const TallyLayout *self)
{
	Plot *own = self->plots + self->count;

	for (uint32_t node = self->tree->count; (node = mx_bits_below(self->needed, node));) {
		Plot *parent = plot_of(self, self->tree->nodes[node].parent);

		own--;
		own->place = parent->size;
		parent->size += ++own->size;
	}
	self->plots[0].size++;
}

static void place_nodes(const TallyLayout *self, MxTallyNode *nodes)
{
	Plot *own = self->plots;

	nodes[0] = (MxTallyNode){ .size = own->size };
	for (uint32_t node = 0; (node = mx_bits_above(self->needed, node));) {
		const Plot *parent = plot_of(self, self->tree->nodes[node].parent);

		own++;
		own->place = parent->place + parent->size - own->place - own->size;
		nodes[own->place] =
			(MxTallyNode){ self->tree->nodes[node].item, parent->place, own->size, 0 };
	}
	for (uint32_t node = 1; node < self->count; node++)
		nodes[node].depth = nodes[nodes[node].parent].depth + 1;
}

/* Gives @tally its nodes, and moves @weights to them. */
static void lay_out(MxTally *tally, const MxTree *tree, GArray *weights)
{
	TallyLayout self = { .tree = tree };

	find_needed(&self, weights);
	self.plots = mx_pages_make_huge(g_new0(Plot, self.count));
	measure_subtrees(&self);
	tally->count = self.count;
	tally->nodes = mx_pages_make_huge(g_new(MxTallyNode, self.count));
	place_nodes(&self, tally->nodes);
	for (guint i = 0; i < weights->len; i++) {
		MxWeight *weight = &g_array_index(weights, MxWeight, i);

		weight->node = plot_of(&self, weight->node)->place;
	}
	g_free(self.plots);
	g_free(self.before);
	g_free(self.needed);
}

MxTally *mx_tally_take(const MxTree *tree, GArray *weights, unsigned events)
{
	MxTally *tally = g_new(MxTally, 1);

	tally->events = events;
	tally->sides = (MxSides){ .count = 1, .events = events };
	lay_out(tally, tree, weights);
	tally->own = mx_pages_make_huge(g_new0(int64_t, (size_t)tally->count * events));
	for (guint i = 0; i < weights->len; i++) {
		const MxWeight *weight = &g_array_index(weights, MxWeight, i);

		mx_tally_own(tally, weight->node)[weight->event] += weight->weight;
	}
	g_array_unref(weights);
	tally->totals = mx_pages_make_huge(g_new(int64_t, (size_t)tally->count * events));
	memcpy(tally->totals, tally->own, (size_t)tally->count * events * sizeof(int64_t));
	for (uint32_t node = tally->count - 1; node; node--)
		mx_weights_add(mx_tally_total(tally, tally->nodes[node].parent),
			       mx_tally_total(tally, node), events);
	return tally;
}

MxTally *mx_tally_new(const MxTree *tree, const GArray *weights, unsigned events)
{
	return mx_tally_take(tree, g_array_copy((GArray *)weights), events);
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

MxFlat *mx_flat_new(uint32_t class_count, unsigned events)
{
	MxFlat *flat = g_new(MxFlat, 1);

	flat->classes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	flat->events = events;
	flat->exclusive = g_new0(int64_t, (size_t)class_count * events);
	flat->inclusive = g_new0(int64_t, (size_t)class_count * events);
	return flat;
}

MxFlat *mx_tally_flatten(const MxTally *tally, const uint32_t *classes, uint32_t class_count)
{
	/* Where the subtree of each class's latest outermost node ends. */
	g_autofree uint32_t *ends = g_new0(uint32_t, class_count);
	unsigned events = tally->events;
	MxFlat *flat = mx_flat_new(class_count, events);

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
