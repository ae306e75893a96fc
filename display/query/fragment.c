#include "display/query/fragment.h"

/* What is known at one depth of the path that is being walked. */
typedef struct {
	uint32_t function;
	int32_t matched; /* how much of the fragment ends here */
	int32_t end;     /* the depth at which the innermost whole fragment so far ends, or -1 */
} Step;

/* Weights by function, in the making. */
typedef struct {
	MxFlat *flat;
	bool *listed;
} FragmentSums;

/* Knuth, Morris and Pratt's table, whose chains are short enough to follow at every branch. */
static int32_t *find_fallbacks(const uint32_t *fragment, int32_t length)
{
	int32_t *fallbacks = g_new(int32_t, length + 1);
	int32_t border = fallbacks[0] = -1;

	for (int32_t i = 1; i <= length; i++) {
		while (border >= 0 && fragment[border] != fragment[i - 1])
			border = fallbacks[border];
		border++;
		fallbacks[i] =
			i < length && fragment[i] == fragment[border] ? fallbacks[border] : border;
	}
	return fallbacks;
}

static FragmentSums start_sums(uint32_t function_count, unsigned events)
{
	MxFlat *flat = g_new0(MxFlat, 1);

	flat->classes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	flat->events = events;
	flat->exclusive = g_new0(int64_t, (size_t)function_count * events);
	flat->inclusive = g_new0(int64_t, (size_t)function_count * events);
	return (FragmentSums){ flat, g_new0(bool, function_count) };
}

/* Without @weights, only lists @function. */
static void add_to(FragmentSums *sums, uint32_t function, const int64_t *weights)
{
	MxFlat *flat = sums->flat;
	size_t at = (size_t)function * flat->events;

	if (!sums->listed[function])
		g_array_append_val(flat->classes, function);
	sums->listed[function] = true;
	if (weights) {
		mx_weights_add(flat->exclusive + at, weights, flat->events);
		mx_weights_add(flat->inclusive + at, weights, flat->events);
	}
}

MxNeighbours *mx_neighbours_find(const MxTally *stacks, uint32_t function_count,
				 const uint32_t *fragment, uint32_t length)
{
	g_autofree int32_t *fallbacks = find_fallbacks(fragment, (int32_t)length);
	g_autofree Step *path = g_new0(Step, stacks->count);
	FragmentSums callers = start_sums(function_count, stacks->events);
	FragmentSums callees = start_sums(function_count, stacks->events);
	MxNeighbours *self = g_new(MxNeighbours, 1);

	*self = (MxNeighbours){ callers.flat, callees.flat, g_new0(int64_t, stacks->events) };
	for (uint32_t node = 0; node < stacks->count; node++) {
		uint32_t depth = stacks->nodes[node].depth;
		Step *step = &path[depth];

		*step = depth ? step[-1] : (Step){ .end = -1 };
		step->function = stacks->nodes[node].item;
		if (step->matched == (int32_t)length) {
			add_to(&callees, step->function, NULL);
			step->matched = fallbacks[length];
		}
		while (step->matched >= 0 && fragment[step->matched] != step->function)
			step->matched = fallbacks[step->matched];
		if (++step->matched == (int32_t)length) {
			if (depth >= length)
				add_to(&callers, path[depth - length].function,
				       step->end < 0 ? mx_tally_total(stacks, node) : NULL);
			step->end = (int32_t)depth;
		}
		if (step->end == (int32_t)depth)
			mx_weights_add(self->own, mx_tally_own(stacks, node), stacks->events);
		else if (step->end >= 0)
			add_to(&callees, path[step->end + 1].function, mx_tally_own(stacks, node));
	}
	g_free(callers.listed);
	g_free(callees.listed);
	return self;
}

void mx_neighbours_free(MxNeighbours *neighbours)
{
	mx_flat_free(neighbours->callers);
	mx_flat_free(neighbours->callees);
	g_free(neighbours->own);
	g_free(neighbours);
}
