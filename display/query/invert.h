/* Turns stacks upside down. */
#pragma once

#include "display/query/tally.h"

/** Stacks share no calls when read from the leaf, so the tree could be as large as all together. */
#define MX_MAX_INVERTED_NODES (1 << 20)

/**
 * The paths of @stacks from their leaves, down to *@depth, which is at least 1. If that takes too
 * many nodes, lowers *@depth to that of the last whole level.
 */
MxTally *mx_tally_invert(const MxTally *stacks, uint32_t *depth);
