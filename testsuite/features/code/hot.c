/* Spends its time on one line, under a recursion, and calls a library. usage: hot SECONDS */
#include <stdlib.h>

#include "burn.h"

FUNCTION unsigned long mix(unsigned long state, int rounds)
{
	if (rounds < 0)
		abort();
	/* The divisions take nearly all the time. */
	for (int i = 1; i < rounds; i++)
		state = (~state / (state % 61 + i) / (i | 1) ^ state) * 31 + 7; /* HOT */
	return state;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
FUNCTION unsigned long descend(int depth, unsigned long state)
{
	if (depth)
		return descend(depth - 1, state) + 1; /* RECURSION */
	return mix(state, 100000 + (int)(state & 1)) + 1;
}

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? strtod(argv[1], NULL) : 0;
	unsigned long state = argc;

	while (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) < seconds)
		state = descend(argc + 3, state); /* CALL */
	return !state;
}
