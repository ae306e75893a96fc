#include "display/model/tree.h"

#include "display/model/pages.h"

#define INITIAL_SIZE 64

MxTree *mx_tree_new(void)
{
	MxTree *tree = g_new0(MxTree, 1);

	tree->count = 1;
	tree->capacity = tree->slot_count = INITIAL_SIZE;
	tree->nodes = g_new0(MxNode, tree->capacity);
	tree->slots = g_new0(uint64_t, tree->slot_count);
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

static uint32_t hash_of(uint32_t parent, uint32_t item)
{
	return ((uint64_t)parent << 32 | item) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

static uint32_t home_of(const MxTree *tree, uint32_t hash)
{
	return (uint64_t)hash * tree->slot_count >> 32;
}

static uint64_t *find_slot(const MxTree *tree, uint32_t hash, uint32_t parent, uint32_t item)
{
	for (uint32_t i = home_of(tree, hash);; i++) {
		uint64_t *slot = &tree->slots[i & (tree->slot_count - 1)];
		const MxNode *node = &tree->nodes[(uint32_t)*slot];

		if (!*slot || (*slot >> 32 == hash && node->parent == parent && node->item == item))
			return slot;
	}
}

static void grow_slots(MxTree *tree)
{
	g_autofree uint64_t *old = tree->slots;
	uint32_t old_count = tree->slot_count;

	tree->slot_count *= 2;
	tree->slots = mx_pages_make_huge(g_new0(uint64_t, tree->slot_count));
	for (uint32_t i = 0; i < old_count; i++) {
		uint32_t at = home_of(tree, old[i] >> 32);

		while (old[i] && tree->slots[at])
			at = (at + 1) & (tree->slot_count - 1);
		tree->slots[at] |= old[i];
	}
}

static uint32_t add_node(MxTree *tree, uint32_t parent, uint32_t item)
{
	if (tree->count == tree->capacity) {
		tree->capacity *= 2;
		tree->nodes = mx_pages_make_huge(g_renew(MxNode, tree->nodes, tree->capacity));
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
	if (tree->hashed >= tree->slot_count / 4 * 3)
		grow_slots(tree);

	uint32_t hash = hash_of(parent, item);
	uint64_t *slot = find_slot(tree, hash, parent, item);

	if (!*slot) {
		*slot = (uint64_t)hash << 32 | add_node(tree, parent, item);
		tree->hashed++;
	}
	return (uint32_t)*slot;
}

void mx_tree_prefetch(const MxTree *tree, uint32_t parent, uint32_t item)
{
	__builtin_prefetch(&tree->nodes[parent]);
	__builtin_prefetch((const char *)&tree->nodes[parent] + 2 * sizeof(MxNode) - 1);
	__builtin_prefetch(&tree->slots[home_of(tree, hash_of(parent, item))]);
}
