#include "display/web/stack-sets.h"

static void free_set(void *changes)
{
	if (changes)
		g_array_unref(changes);
}

MxStackSets *mx_stack_sets_new(void)
{
	return g_ptr_array_new_with_free_func(free_set);
}

void mx_stack_sets_toggle(MxStackSets *sets, uint32_t set, uint32_t index)
{
	if (!set)
		return;
	if (set >= sets->len)
		g_ptr_array_set_size(sets, (int)set + 1);
	if (!sets->pdata[set])
		sets->pdata[set] = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	GArray *changes = sets->pdata[set];

	if (changes->len && g_array_index(changes, uint32_t, changes->len - 1) == index)
		g_array_set_size(changes, changes->len - 1);
	else
		g_array_append_val(changes, index);
}

json_t *mx_stack_set_json(const MxStackSets *sets, uint32_t set)
{
	const GArray *changes = set < sets->len ? sets->pdata[set] : NULL;
	json_t *runs = json_array();

	for (guint i = 0, last = 0; changes && i < changes->len; i++) {
		json_array_append_new(runs,
				      json_integer(g_array_index(changes, uint32_t, i) - last));
		last = g_array_index(changes, uint32_t, i);
	}
	return runs;
}

MxStackSets *mx_stack_sets_divide(const MxRequest *request, MxSetFunc set_of, void *context)
{
	const GArray *stacks = request->stacks->stacks;
	MxStackSets *sets = mx_stack_sets_new();

	for (guint i = 0; i < stacks->len; i++) {
		uint32_t set = set_of(g_array_index(stacks, uint32_t, i), context);

		mx_stack_sets_toggle(sets, set, i);
		mx_stack_sets_toggle(sets, set, i + 1);
	}
	return sets;
}

/* The set of each node of @tree. Sets *@count above them all. */
static uint32_t *classify_nodes(const MxTree *tree, MxSetFunc set_of, void *context,
				uint32_t *count)
{
	g_autoptr(GArray) known = g_array_new(FALSE, TRUE, sizeof(uint32_t));
	uint32_t *sets = g_new0(uint32_t, tree->count);

	*count = 1;
	for (uint32_t node = 1; node < tree->count; node++) {
		uint32_t item = tree->nodes[node].item;

		g_array_set_size(known, MAX(known->len, item + 1));

		uint32_t *set = &g_array_index(known, uint32_t, item);

		sets[node] = *set = *set ?: set_of(item, context);
		*count = MAX(*count, *set + 1);
	}
	return sets;
}

bool mx_stack_sets_of_view(const MxRequest *request, MxView *view, MxSetFunc set_of, void *context,
			   MxStackSets *exclusive, MxStackSets *inclusive, GError **error)
{
	const GArray *stacks = request->stacks->stacks;
	/* The empty path comes last, and ends every range. */
	g_autofree uint32_t *nodes = g_new0(uint32_t, stacks->len + 1);
	uint32_t count;

	for (guint i = 0; i < stacks->len; i++) {
		nodes[i] = mx_view_map(view, g_array_index(stacks, uint32_t, i), error);
		if (!nodes[i])
			return false;
	}
	const MxTree *tree = mx_view_tree(view);
	g_autofree uint32_t *sets = classify_nodes(tree, set_of, context, &count);
	g_autofree int32_t *held = g_new0(int32_t, count);

	for (guint i = 0; i <= stacks->len; i++) {
		uint32_t left = i ? nodes[i - 1] : 0, entered = nodes[i];

		mx_stack_sets_toggle(exclusive, sets[left], i);
		mx_stack_sets_toggle(exclusive, sets[entered], i);
		/* Only the frames above the two stacks' common callers differ. */
		while (left != entered) {
			uint32_t *node = left > entered ? &left : &entered, set = sets[*node];
			int32_t before = held[set];

			held[set] += node == &left ? -1 : 1;
			if (!before != !held[set])
				mx_stack_sets_toggle(inclusive, set, i);
			*node = tree->nodes[*node].parent;
		}
	}
	return true;
}
