/* Spins, and prints the monotonic clock and its CPU time as it goes. usage: diary SECONDS STATUS */
#include <stdio.h>
#include <stdlib.h>

#include "burn.h"

FUNCTION void spin(double seconds)
{
	double used = 0;

	while (used < seconds) {
		BURN(0.0005)
		used = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
		printf("%.6f %.6f\n", cpu_seconds(CLOCK_MONOTONIC), used);
	}
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;
	spin(strtod(argv[1], NULL));
	return (int)strtol(argv[2], NULL, 10);
}
