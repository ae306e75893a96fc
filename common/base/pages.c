#include "common/base/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_BYTES (4 << 20)
#define POPULATED_BYTES (64 << 10)

static void advise(void *bytes, size_t size, int advice)
{
	size_t before = (uintptr_t)bytes % getpagesize();

	madvise((char *)bytes - before, before + size, advice);
}

void *mx_pages_make_huge(void *block)
{
	/* Advice for less than all of it would split its mapping, and realloc() would then copy. */
	size_t size = malloc_usable_size(block);

	if (size >= HUGE_BYTES)
		advise(block, size, MADV_HUGEPAGE);
	return block;
}

void mx_pages_populate(void *bytes, size_t size)
{
	if (size >= POPULATED_BYTES)
		advise(bytes, size, MADV_POPULATE_WRITE);
}
