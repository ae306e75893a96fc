/* Two call chains that share no function take turns. usage: alternate DEPTH ROUNDS SECONDS */
#include <stdlib.h>

#include "burn.h"

static int rounds;

#define CHAIN(name)                                                                                \
	FUNCTION void name##_leaf(void)                                                            \
	{                                                                                          \
		for (volatile int i = 0; i < rounds; i++) {                                        \
		}                                                                                  \
	}                                                                                          \
	FUNCTION void name##_middle(long depth)                                                    \
	{                                                                                          \
		volatile char room[200];                                                           \
		room[0] = 0;                                                                       \
		if (depth > room[0])                                                               \
			name##_middle(depth - 1);                                                  \
		else                                                                               \
			name##_leaf();                                                             \
	}                                                                                          \
	FUNCTION void name##_top(long depth)                                                       \
	{                                                                                          \
		name##_middle(depth);                                                              \
	}

CHAIN(left)
CHAIN(right)

int main(int argc, char **argv)
{
	if (argc < 4)
		return 2;
	rounds = (int)strtol(argv[2], NULL, 10);
	while (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) < strtod(argv[3], NULL)) {
		for (int i = 0; i < 100; i++) {
			left_top(strtol(argv[1], NULL, 10));
			right_top(strtol(argv[1], NULL, 10));
		}
	}
	return 0;
}
