#include "display/model/tree.h"

#define INITIAL_SIZE 64

MxTree *mx_tree_new(void)
{
	MxTree *tree = g_new0(MxTree, 1);

	tree->count = 1;
	tree->capacity = tree->slot_count = INITIAL_SIZE;
	tree->nodes = g_new0(MxNode, tree->capacity);
	tree->slots = g_new0(uint32_t, tree->slot_count);
	return tree;
}

void mx_tree_free(MxTree *tree)
{
	if (!tree)
		return;
	g_free(tree->nodes);
	g_free(tree->slots);
	g_free(tree);
}

static uint32_t *find_slot(const MxTree *tree, uint32_t parent, uint32_t item)
{
	uint64_t hash = ((uint64_t)parent << 32 | item) * UINT64_C(0x9e3779b97f4a7c15);

	for (uint32_t i = (hash >> 32) * tree->slot_count >> 32;; i++) {
		uint32_t *slot = &tree->slots[i & (tree->slot_count - 1)];
		const MxNode *node = &tree->nodes[*slot];

		if (!*slot || (node->parent == parent && node->item == item))
			return slot;
	}
}

static void grow_slots(MxTree *tree)
{
	g_autofree uint32_t *old = tree->slots;
	uint32_t old_count = tree->slot_count;

	tree->slot_count *= 2;
	tree->slots = g_new0(uint32_t, tree->slot_count);
	for (uint32_t i = 0; i < old_count; i++) {
		const MxNode *node = &tree->nodes[old[i]];

		if (old[i])
			*find_slot(tree, node->parent, node->item) = old[i];
	}
}

static uint32_t add_node(MxTree *tree, uint32_t parent, uint32_t item)
{
	if (tree->count == tree->capacity) {
		tree->capacity *= 2;
		tree->nodes = g_renew(MxNode, tree->nodes, tree->capacity);
	}
	tree->nodes[tree->count] = (MxNode){ parent, item, 0 };
	return tree->count++;
}

/* Most nodes are only children, which are found next to their parent without hashing. */
uint32_t mx_tree_child(MxTree *tree, uint32_t parent, uint32_t item)
{
	uint32_t first = tree->nodes[parent].first_child;

	if (!first) {
		first = add_node(tree, parent, item);
		tree->nodes[parent].first_child = first;
	}
	if (tree->nodes[first].item == item)
		return first;
	if (tree->hashed >= tree->slot_count / 2)
		grow_slots(tree);

	uint32_t *slot = find_slot(tree, parent, item);

	if (!*slot) {
		*slot = add_node(tree, parent, item);
		tree->hashed++;
	}
	return *slot;
}
