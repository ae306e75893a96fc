/* Drops the stacks that a portion does not need, which the analysis would otherwise go through. */
#include <stdlib.h>

#include "display/load/samples.h"
#include "display/model/bits.h"

/* With more samples for each stack than one in this many, too little would be gained. */
#define SPARSENESS 16

static int compare_indexes(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) -
	       (*(const uint32_t *)a < *(const uint32_t *)b);
}

static uint32_t renumber(const GArray *kept, uint32_t first, uint32_t stack)
{
	if (stack < first)
		return stack;

	const uint32_t *found =
		bsearch(&stack, kept->data, kept->len, sizeof(stack), compare_indexes);

	return first + (found - (const uint32_t *)kept->data);
}

/* Members count from the stack before @first, since a set can't go through 0. */
static void note(MxBits *needed, uint32_t first, uint32_t stack)
{
	if (stack >= first)
		mx_bits_add(needed, stack - first + 1);
}

static GArray *find_needed(const MxRecorded *recorded, const GArray *streams, uint32_t first)
{
	uint32_t limit = recorded->stacks->len - first + 1;
	g_autofree MxBits *needed = mx_bits_new(limit);
	GArray *kept = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (guint i = 0; i < streams->len; i++) {
		const MxThread *thread = g_array_index(streams, MxThreadStream, i).thread;

		for (size_t j = 0; j < thread->sample_count; j++)
			note(needed, first, thread->samples[j].stack);
	}
	for (uint32_t at = limit; (at = mx_bits_below(needed, at));)
		note(needed, first, mx_stack(recorded, first + at - 1)->parent);
	for (uint32_t at = 0; (at = mx_bits_above(needed, at));)
		g_array_append_vals(kept, &(uint32_t){ first + at - 1 }, 1);
	return kept;
}

void mx_prune_stacks(MxRecorded *recorded, const GArray *streams, uint32_t first)
{
	size_t samples = 0;

	for (guint i = 0; i < streams->len; i++)
		samples += g_array_index(streams, MxThreadStream, i).thread->sample_count;
	if (samples >= (recorded->stacks->len - first) / SPARSENESS)
		return;

	g_autoptr(GArray) kept = find_needed(recorded, streams, first);

	for (guint i = 0; i < kept->len; i++) {
		uint32_t old = g_array_index(kept, uint32_t, i);
		MxStack stack = *mx_stack(recorded, old);

		stack.parent = renumber(kept, first, stack.parent);
		g_array_index(recorded->stacks, MxStack, first + i) = stack;
	}
	g_array_set_size(recorded->stacks, first + kept->len);
	for (guint i = 0; i < streams->len; i++) {
		const MxThread *thread = g_array_index(streams, MxThreadStream, i).thread;

		for (size_t j = 0; j < thread->sample_count; j++)
			thread->samples[j].stack = renumber(kept, first, thread->samples[j].stack);
	}
}
