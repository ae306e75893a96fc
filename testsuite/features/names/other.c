#include "shared.h"

/* nested.c calls it, and here it is inlined. */
inline __attribute__((always_inline)) void exported(int count)
{
	while (count--)
		sink <<= count & 1;
}

static __attribute__((noinline)) void twin(int count)
{
	while (count--)
		sink &= count;
}

__attribute__((noinline)) void other_file(int count)
{
	from_header(count);
	exported(count);
	twin(count);
	sink++;
}
