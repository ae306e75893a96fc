/* Tells a difference between two sides from chance. docs/tasks/compare.md explains the tests. */
#pragma once

#include "display/query/tally.h"

/**
 * Whether @side differs from the baseline in @event by more than sampling error and the machine's
 * noise explain. @weights is a row of @tally's, or a sum of such rows over different samples. The
 * answer allows for all the other rows that a report may have, and depends on none of them.
 */
bool mx_difference_is_significant(const MxTally *tally, const int64_t *weights, unsigned side,
				  unsigned event);
