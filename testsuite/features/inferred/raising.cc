// Throws through frames that have something to clean up, for half a second.
#include "burn.h"

static volatile long cleaned;

struct Guard {
	__attribute__((noinline)) ~Guard()
	{
		cleaned = cleaned + 1;
	}
};

FUNCTION void inner()
{
	Guard guard;

	throw 1;
}

FUNCTION void middle()
{
	Guard guard;

	inner();
}

FUNCTION void outer()
{
	for (int i = 0; i < 100; i++) {
		try {
			middle();
		} catch (int) {
			cleaned = 0;
		}
	}
}

int main()
{
	while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < 0.5)
		outer();
}
