/* Weights by item, straight from a tree: a tally of millions of stacks is costly to lay out. */
#include "display/query/flat.h"

#include <string.h>

#include "common/base/pages.h"

typedef struct {
	const MxTree *tree;
	unsigned events;
	int64_t *own;   /* @events for each node; like @next, set only for those that are needed */
	uint32_t *next; /* in a walk that visits a subtree before it goes on; 0 at the end */
	uint32_t item_count;
	int64_t *passed; /* the weights of the nodes that the walk has visited */
	uint32_t *open;  /* by item: its outermost node above the walk, or 0 */
	MxFlat *flat;
} FlatWalk;

/* The part of @tree that @weights need, to which it moves them. It can't be searched or grow. */
static MxTree *extract(const MxTree *tree, GArray *weights)
{
	g_autofree MxBits *needed = mx_weights_find_nodes(tree, weights);
	MxTree *part = g_new0(MxTree, 1);
	g_autofree uint32_t *before = mx_bits_count(needed, &part->count);
	MxNode *next = part->nodes = g_new0(MxNode, part->count);

	for (uint32_t node = 0; (node = mx_bits_above(needed, node));)
		(++next)->item = node;
	for (next = part->nodes + 1; next < part->nodes + part->count; next++)
		*next = tree->nodes[next->item];
	for (next = part->nodes + 1; next < part->nodes + part->count; next++)
		next->parent = mx_bits_rank(needed, before, next->parent);
	for (guint i = 0; i < weights->len; i++) {
		MxWeight *weight = &g_array_index(weights, MxWeight, i);

		weight->node = mx_bits_rank(needed, before, weight->node);
	}
	return part;
}

static void *new_by_node(const FlatWalk *self, size_t size)
{
	return mx_pages_make_huge(g_malloc_n(self->tree->count, size));
}

static MxBits *all_nodes(const MxTree *tree)
{
	MxBits *all = mx_bits_new(tree->count);

	memset(all->words, 0xff, (all->word_count - 1) * sizeof(*all->words));
	all->words[all->word_count - 1] = (UINT64_C(1) << tree->count % 64) - 1;
	return all;
}

static void prepare(FlatWalk *self, GArray *weights, bool needs_all)
{
	const MxNode *nodes = self->tree->nodes;
	g_autofree MxBits *needed =
		needs_all ? all_nodes(self->tree) : mx_weights_find_nodes(self->tree, weights);
	size_t count = weights->len;

	self->own = new_by_node(self, self->events * sizeof(int64_t));
	for (uint32_t node = 0; (node = mx_bits_above(needed, node));)
		for (unsigned event = 0; event < self->events; event++)
			self->own[(size_t)node * self->events + event] = 0;
	for (const MxWeight *each = (MxWeight *)weights->data; count--; each++)
		self->own[(size_t)each->node * self->events + each->event] += each->weight;
	g_array_unref(weights);
	self->next = new_by_node(self, sizeof(uint32_t));
	self->next[0] = 0;
	for (uint32_t node = 0; (node = mx_bits_above(needed, node));) {
		self->next[node] = self->next[nodes[node].parent];
		self->next[nodes[node].parent] = node;
		self->item_count = MAX(self->item_count, nodes[node].item + 1);
	}
}

/* An item's inclusive weight is what is passed between entering and leaving its outermost nodes. */
static void enter(FlatWalk *self, uint32_t node, MxBits *seen)
{
	uint32_t item = self->tree->nodes[node].item;
	const int64_t *own = &self->own[(size_t)node * self->events];
	size_t at = (size_t)item * self->events;

	if (!self->open[item]) {
		self->open[item] = node;
		for (unsigned event = 0; event < self->events; event++)
			self->flat->inclusive[at + event] -= self->passed[event];
	}
	mx_bits_add(seen, item);
	mx_weights_add(self->flat->exclusive + at, own, self->events);
	mx_weights_add(self->passed, own, self->events);
}

static uint32_t leave(FlatWalk *self, uint32_t node)
{
	const MxNode *left = &self->tree->nodes[node];

	if (self->open[left->item] == node) {
		self->open[left->item] = 0;
		mx_weights_add(self->flat->inclusive + (size_t)left->item * self->events,
			       self->passed, self->events);
	}
	return left->parent;
}

static void walk(FlatWalk *self)
{
	g_autofree MxBits *seen = mx_bits_new(self->item_count);
	uint32_t at = 0;

	for (uint32_t node = self->next[0]; node; node = self->next[node]) {
		uint32_t later = self->next[node];

		__builtin_prefetch(&self->next[later]);
		__builtin_prefetch(&self->tree->nodes[later]);
		__builtin_prefetch(&self->own[(size_t)later * self->events]);
		while (at != self->tree->nodes[node].parent)
			at = leave(self, at);
		enter(self, at = node, seen);
	}
	while (at)
		at = leave(self, at);

	GArray *classes = g_array_set_size(self->flat->classes, self->item_count + 1);
	guint count = 0;

	for (uint32_t item = 0; item < self->item_count; item++) {
		g_array_index(classes, uint32_t, count) = item;
		count += mx_bits_have(seen, item);
	}
	g_array_set_size(classes, count);
}

MxFlat *mx_flat_take(const MxTree *tree, GArray *weights, MxTally *total)
{
	g_autoptr(MxTree) part = mx_weights_are_few(tree, weights) ? extract(tree, weights) : NULL;
	FlatWalk self = { .tree = part ?: tree, .events = total->events, .passed = total->totals };

	prepare(&self, weights, part);
	self.flat = mx_flat_new(self.item_count, self.events);
	self.open = g_new0(uint32_t, self.item_count);
	walk(&self);
	g_free(self.open);
	g_free(self.next);
	g_free(self.own);
	return self.flat;
}
