#include "common/base/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_BYTES (4 << 20)

void *mx_pages_make_huge(void *block)
{
	/* Advice for less than all of it would split its mapping, and realloc() would then copy. */
	size_t size = malloc_usable_size(block), before = (uintptr_t)block % getpagesize();

	if (size >= HUGE_BYTES)
		madvise((char *)block - before, before + size, MADV_HUGEPAGE);
	return block;
}
