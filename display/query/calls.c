#include "display/query/calls.h"

/* Adds the edges, and returns the one that leads to each node. */
static uint32_t *find_edges(MxCallGraph *graph, const MxTally *stacks)
{
	g_autoptr(MxTree) pairs = mx_tree_new();
	uint32_t *edges = g_new0(uint32_t, stacks->count);

	for (uint32_t node = 1; node < stacks->count; node++) {
		uint32_t caller = stacks->nodes[stacks->nodes[node].parent].item;
		uint32_t callee = stacks->nodes[node].item;
		uint32_t edge = mx_tree_child(pairs, mx_tree_child(pairs, 0, caller), callee);

		edges[node] = edge;
		if (edge < graph->edges->len)
			continue;
		g_array_set_size(graph->edges, edge + 1);
		g_array_index(graph->edges, MxCallEdge, edge) =
			(MxCallEdge){ caller, callee, graph->first_out[caller],
				      graph->first_in[callee] };
		graph->first_out[caller] = graph->first_in[callee] = edge;
	}
	return edges;
}

MxCallGraph *mx_call_graph_new(const MxTally *stacks, uint32_t function_count)
{
	MxCallGraph *graph = g_new(MxCallGraph, 1);
	size_t events = stacks->events;

	graph->events = events;
	graph->edges = g_array_new(FALSE, TRUE, sizeof(MxCallEdge));
	graph->first_out = g_new0(uint32_t, function_count);
	graph->first_in = g_new0(uint32_t, function_count);

	g_autofree uint32_t *edges = find_edges(graph, stacks);
	g_autofree uint32_t *repeats = mx_tally_find_repeats(stacks, function_count);
	g_autofree uint32_t *path = g_new0(uint32_t, stacks->count + 1);

	graph->for_callers = g_new0(int64_t, graph->edges->len * events);
	graph->for_callees = g_new0(int64_t, graph->edges->len * events);
	for (uint32_t node = 1; node < stacks->count; node++) {
		const int64_t *total = mx_tally_total(stacks, node);

		path[stacks->nodes[node].depth] = edges[node];
		if (!repeats[node])
			mx_weights_add(graph->for_callers + edges[node] * events, total, events);
		/* An outer frame of the same function gives up what the inner one accounts for. */
		for (size_t i = 0; repeats[node] && i < events; i++)
			graph->for_callees[path[stacks->nodes[repeats[node]].depth + 1] * events +
					   i] -= total[i];
		mx_weights_add(graph->for_callees + edges[node] * events, total, events);
	}
	return graph;
}

void mx_call_graph_free(MxCallGraph *graph)
{
	g_array_unref(graph->edges);
	g_free(graph->first_out);
	g_free(graph->first_in);
	g_free(graph->for_callers);
	g_free(graph->for_callees);
	g_free(graph);
}
