/*
 * Splits each function's inclusive weight among its callers, and again among itself and its
 * callees. In a recursive stack, the caller of the outermost frame and the callee of the
 * innermost get the weight, so both add up; the calls between them appear with no weight.
 */
#pragma once

#include "display/query/tally.h"

typedef struct {
	uint32_t caller;
	uint32_t callee;
	uint32_t next_of_caller; /* the caller's next call, or 0 */
	uint32_t next_of_callee; /* the next call of the callee, or 0 */
} MxCallEdge;

typedef struct {
	unsigned events;
	GArray *edges;        /* MxCallEdge, from 1 */
	uint32_t *first_out;  /* by function: the first call that it makes, or 0 */
	uint32_t *first_in;   /* the first call of it, or 0 */
	int64_t *for_callers; /* @events for each edge: its part of the callee's weight */
	int64_t *for_callees; /* its part of the caller's */
} MxCallGraph;

/** The items of @stacks are functions below @function_count. */
MxCallGraph *mx_call_graph_new(const MxTally *stacks, uint32_t function_count);

void mx_call_graph_free(MxCallGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCallGraph, mx_call_graph_free)
