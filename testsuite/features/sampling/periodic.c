/*
 * Follows the wall clock: a fifth of each period in early(), which begins just before a round time,
 * and the rest in late(). Prints the share of its work that early() did.
 * usage: periodic MICROSECONDS SECONDS
 */
#include <stdio.h>
#include <stdlib.h>

#include "burn.h"

/* Alignment makes a turn as long in one as in the other. */
#define SPINNER(name)                                                                              \
	__attribute__((aligned(256))) FUNCTION long name(double end)                               \
	{                                                                                          \
		long turns = 0;                                                                    \
                                                                                                   \
		for (; cpu_seconds(CLOCK_MONOTONIC) < end; turns++)                                \
			for (volatile int i = 0; i < 200; i++)                                     \
				continue;                                                          \
		return turns;                                                                      \
	}
SPINNER(early)
SPINNER(late)

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;

	double period = strtod(argv[1], NULL) / 1e6, seconds = strtod(argv[2], NULL);
	long in_early = 0, in_late = 0;

	while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < seconds) {
		for (int i = 0; i < 20; i++) {
			long number = (long)(cpu_seconds(CLOCK_MONOTONIC) / period + 0.05);

			in_early += early(((double)number + 0.15) * period);
			in_late += late(((double)number + 0.95) * period);
		}
	}
	printf("share %f\n", 100.0 * (double)in_early / (double)(in_early + in_late));
	return 0;
}
