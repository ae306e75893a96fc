/* Uses a second of CPU time, or with -DSLOWDOWN=FACTOR more in parse(). */
#include "burn.h"

#ifndef SLOWDOWN
#define SLOWDOWN 1
#endif

FUNCTION void parse(void)
{
	BURN(0.060 * SLOWDOWN);
}

FUNCTION void solve(void)
{
	BURN(0.030);
}

FUNCTION void emit(void)
{
	BURN(0.010);
}

int main(void)
{
	for (int round = 0; round < 10; round++) {
		parse();
		solve();
		emit();
	}
	return 0;
}
