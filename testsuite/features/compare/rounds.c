/* Uses a second of CPU time, or with -DSLOWER a fifth more in parse(). */
#include "burn.h"

#ifdef SLOWER
#define PARSE_SECONDS 0.072
#else
#define PARSE_SECONDS 0.060
#endif

FUNCTION void parse(void)
{
	BURN(PARSE_SECONDS);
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
