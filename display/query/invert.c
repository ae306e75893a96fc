#include "display/query/invert.h"

/* Deep recursion makes many steps and few nodes. */
#define MAX_STEPS (1 << 26)

/* One stack, on its way from its leaf to the root. */
typedef struct {
	uint32_t leaf;
	uint32_t next;     /* the node to add, or 0 at the root */
	uint32_t inverted; /* the path so far */
} Climber;

static GArray *find_leaves(const MxTally *stacks)
{
	GArray *climbers = g_array_new(FALSE, FALSE, sizeof(Climber));

	for (uint32_t node = 1; node < stacks->count; node++) {
		bool has_weight = false;

		for (unsigned i = 0; i < stacks->events; i++)
			has_weight |= mx_tally_own(stacks, node)[i] != 0;
		if (has_weight)
			g_array_append_vals(climbers, &(Climber){ node, node, 0 }, 1);
	}
	return climbers;
}

/* Moves those of the @count that have arrived to the back, and returns how many have not. */
static guint set_aside(Climber *climbers, guint count)
{
	for (guint i = count; i--;) {
		Climber each = climbers[i];

		if (!each.next) {
			climbers[i] = climbers[--count];
			climbers[count] = each;
		}
	}
	return count;
}

static void climb(const MxTally *stacks, GArray *all, MxTree *tree, uint32_t *depth)
{
	Climber *climbers = (Climber *)all->data;
	size_t steps = 0;

	for (guint level = 0, count = all->len; count && level < *depth; level++) {
		for (Climber *each = climbers; each < climbers + count; each++) {
			const MxTallyNode *node = &stacks->nodes[each->next];

			each->inverted = mx_tree_child(tree, each->inverted, node->item);
			each->next = node->parent;
		}
		steps += count;
		if (level && (tree->count > MX_MAX_INVERTED_NODES || steps > MAX_STEPS)) {
			for (Climber *each = climbers; each < climbers + count; each++)
				each->inverted = tree->nodes[each->inverted].parent;
			*depth = level;
		}
		count = set_aside(climbers, count);
	}
}

MxTally *mx_tally_invert(const MxTally *stacks, uint32_t *depth)
{
	g_autoptr(GArray) climbers = find_leaves(stacks);
	g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(MxWeight));
	g_autoptr(MxTree) tree = mx_tree_new();

	climb(stacks, climbers, tree, depth);
	for (guint i = 0; i < climbers->len; i++) {
		const Climber *each = &g_array_index(climbers, Climber, i);
		const int64_t *own = mx_tally_own(stacks, each->leaf);

		for (unsigned event = 0; event < stacks->events; event++)
			if (own[event])
				g_array_append_vals(
					weights, &(MxWeight){ each->inverted, event, own[event] },
					1);
	}
	MxTally *inverted = mx_tally_new(tree, weights, stacks->events);

	inverted->sides = stacks->sides;
	return inverted;
}
