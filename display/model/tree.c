#include "display/model/tree.h"

#include "common/base/pages.h"

#define INITIAL_SIZE 64

MxTree *mx_tree_new(void)
{
	MxTree *tree = g_new0(MxTree, 1);

	tree->count = 1;
	tree->capacity = INITIAL_SIZE;
	tree->nodes = g_new0(MxNode, tree->capacity);
	return tree;
}

void mx_tree_free(MxTree *tree)
{
	if (!tree)
		return;
	g_free(tree->nodes);
	g_free(tree->table.slots);
	g_free(tree);
}

static uint32_t hash_of(uint32_t parent, uint32_t item)
{
	return ((uint64_t)parent << 32 | item) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

static bool is_node(const void *tree, uint32_t number, const void *key)
{
	const MxNode *node = &((const MxTree *)tree)->nodes[number], *wanted = key;

	return node->parent == wanted->parent && node->item == wanted->item;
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

	uint32_t found = mx_id_table_add(&tree->table, hash_of(parent, item), is_node, tree,
					 &(MxNode){ parent, item, 0 }, tree->count);

	return found < tree->count ? found : add_node(tree, parent, item);
}

void mx_tree_prefetch(const MxTree *tree, uint32_t parent, uint32_t item)
{
	__builtin_prefetch(&tree->nodes[parent]);
	__builtin_prefetch((const char *)&tree->nodes[parent] + 2 * sizeof(MxNode) - 1);
	if (tree->table.slots)
		__builtin_prefetch(mx_id_table_home(&tree->table, hash_of(parent, item)));
}
