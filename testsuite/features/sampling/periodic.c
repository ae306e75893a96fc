/* Follows the wall clock: a fifth of each period in early(), the rest in late(). usage: periodic US
 */
#include <stdlib.h>

#include "burn.h"

#define SECONDS 3

#define SPINNER(name)                                                                              \
	FUNCTION void name(double end)                                                             \
	{                                                                                          \
		while (cpu_seconds(CLOCK_MONOTONIC) < end)                                         \
			for (volatile int i = 0; i < 200; i++)                                     \
				continue;                                                          \
	}
SPINNER(early)
SPINNER(late)

int main(int argc, char **argv)
{
	double period = strtod(argv[argc - 1], NULL) / 1e6, start = cpu_seconds(CLOCK_MONOTONIC);

	for (int i = 0; i * period < SECONDS; i++) {
		early(start + (i + 0.2) * period);
		late(start + (i + 1) * period);
	}
	return 0;
}
