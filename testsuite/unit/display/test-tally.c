/* Compares the tree passes with sums over each stack, on random stacks full of recursion. */
#include "display/query/calls.h"

#define FUNCTIONS 6
#define EVENTS 2
#define MAX_DEPTH 12

typedef struct {
	int64_t total[EVENTS];
	int64_t exclusive[FUNCTIONS][EVENTS];
	int64_t inclusive[FUNCTIONS][EVENTS];
	int64_t for_callers[FUNCTIONS][FUNCTIONS][EVENTS];
	int64_t for_callees[FUNCTIONS][FUNCTIONS][EVENTS];
} Sums;

/* @stack starts with function 0, the total. */
static void add_naively(Sums *sums, const uint32_t *stack, int depth, MxWeight weight)
{
	sums->total[weight.event] += weight.weight;
	sums->exclusive[stack[depth]][weight.event] += weight.weight;
	for (uint32_t function = 0; function < FUNCTIONS; function++) {
		int outer = -1, inner = -1;

		for (int i = 0; i <= depth; i++) {
			inner = stack[i] == function ? i : inner;
			outer = outer < 0 ? inner : outer;
		}
		if (outer > 0) {
			sums->inclusive[function][weight.event] += weight.weight;
			sums->for_callers[stack[outer - 1]][function][weight.event] +=
				weight.weight;
		}
		if (inner >= 0 && inner < depth)
			sums->for_callees[function][stack[inner + 1]][weight.event] +=
				weight.weight;
	}
}

static MxTally *random_tally(Sums *sums)
{
	g_autoptr(MxTree) tree = mx_tree_new();
	g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(MxWeight));

	for (int count = g_test_rand_int_range(0, 300); count; count--) {
		uint32_t stack[MAX_DEPTH + 1] = { 0 };
		int depth = g_test_rand_int_range(1, MAX_DEPTH + 1);
		MxWeight weight = { 0, g_test_rand_int_range(0, EVENTS),
				    g_test_rand_int_range(1, 1000) };

		for (int i = 1; i <= depth; i++) {
			stack[i] = g_test_rand_int_range(1, FUNCTIONS);
			weight.node = mx_tree_child(tree, weight.node, stack[i]);
		}
		/* The others stand for stacks that are not selected. */
		if (g_test_rand_bit()) {
			g_array_append_val(weights, weight);
			add_naively(sums, stack, depth, weight);
		}
	}
	return mx_tally_new(tree, weights, EVENTS);
}

static void measure(const MxTally *tally, Sums *sums)
{
	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, NULL, FUNCTIONS);
	g_autoptr(MxCallGraph) graph = mx_call_graph_new(tally, FUNCTIONS);

	mx_weights_add(sums->total, mx_tally_total(tally, 0), EVENTS);
	memcpy(sums->exclusive, flat->exclusive, sizeof(sums->exclusive));
	memcpy(sums->inclusive, flat->inclusive, sizeof(sums->inclusive));
	for (uint32_t function = 0; function < FUNCTIONS; function++) {
		const MxCallEdge *edges = (MxCallEdge *)graph->edges->data;

		for (uint32_t at = graph->first_in[function]; at; at = edges[at].next_of_callee)
			mx_weights_add(sums->for_callers[edges[at].caller][function],
				       graph->for_callers + at * EVENTS, EVENTS);
		for (uint32_t at = graph->first_out[function]; at; at = edges[at].next_of_caller)
			mx_weights_add(sums->for_callees[function][edges[at].callee],
				       graph->for_callees + at * EVENTS, EVENTS);
	}
}

static void test_sums(void)
{
	for (int round = 0; round < 200; round++) {
		Sums expected = { 0 }, found = { 0 };
		g_autoptr(MxTally) tally = random_tally(&expected);

		measure(tally, &found);
		g_assert_cmpmem(&found, sizeof(found), &expected, sizeof(expected));
	}
}

static void test_preorder(void)
{
	g_autoptr(MxTally) tally = random_tally(&(Sums){ 0 });

	g_assert_cmpuint(tally->nodes[0].size, ==, tally->count);
	for (uint32_t i = 1; i < tally->count; i++) {
		const MxTallyNode *node = &tally->nodes[i], *parent = &tally->nodes[node->parent];

		g_assert_cmpuint(node->parent, <, i);
		g_assert_cmpuint(i + node->size, <=, node->parent + parent->size);
		g_assert_cmpuint(node->depth, ==, parent->depth + 1);
		g_assert_cmpint(mx_tally_total(tally, i)[0] + mx_tally_total(tally, i)[1], >, 0);
	}
}

static void test_interning(void)
{
	g_autoptr(MxTree) tree = mx_tree_new();

	for (int pass = 0; pass < 2; pass++)
		for (uint32_t i = 0; i < 100000; i++)
			g_assert_cmpuint(mx_tree_child(tree, i / 1000, i % 1000), ==, i + 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/tally/sums", test_sums);
	g_test_add_func("/tally/preorder", test_preorder);
	g_test_add_func("/tally/interning", test_interning);
	return g_test_run();
}
