/* Spends an eighth of a second in functions that the compiler inlines, clones and splits. */
#include <stdlib.h>
#include <time.h>

#include "shared.h"

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

volatile unsigned sink;

INLINE void inner(int count)
{
	while (count--)
		sink ^= count;
}

INLINE void middle(int count)
{
	inner(count);
	sink++;
}

/* Inlined once, and also called through a pointer. */
INLINE void both_ways(int count)
{
	while (count--)
		sink |= count;
}

static void (*volatile pointer)(int) = both_ways;

/* other.c has another function of this name. */
OUT_OF_LINE void twin(int count)
{
	while (count--)
		sink -= count;
}

OUT_OF_LINE void cloned(int count, int factor)
{
	if (count < 0)
		abort();
	while (count--)
		sink *= factor;
}

OUT_OF_LINE void outer(int count)
{
	middle(4 * count);
	both_ways(count);
	pointer(count);
	from_header(count);
	twin(count);
	cloned(count, 3);
	exported(count);
	other_file(count);
	sink++;
}

int main(int argc, char **argv)
{
	while (clock() < CLOCKS_PER_SEC / 8)
		outer(argc * 100000);
	return !argv;
}
