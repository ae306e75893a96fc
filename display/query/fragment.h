/*
 * The callers and callees of a run of calls. A stack that holds it several times counts once: for
 * the caller of the outermost run and the callee of the innermost, as in a call graph.
 */
#pragma once

#include "display/query/tally.h"

typedef struct {
	MxFlat *callers; /* by function; exclusive and inclusive weights are the same */
	MxFlat *callees;
	int64_t *own; /* of the stacks that end in the fragment */
} MxNeighbours;

/**
 * @fragment is @length functions, at least one, caller first. They and the items of @stacks are
 * below @function_count.
 */
MxNeighbours *mx_neighbours_find(const MxTally *stacks, uint32_t function_count,
				 const uint32_t *fragment, uint32_t length);

void mx_neighbours_free(MxNeighbours *neighbours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxNeighbours, mx_neighbours_free)
