/*
 * usage: mover same|other [FILE]
 * Puts anonymous memory in the place of its text, as loaders of huge pages do, with the same code
 * or with other code for `spin`. Then it makes FILE and waits for a line, if one is named, and
 * works.
 */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "burn.h"

#define PAGE 4096L

extern char text_start[] __asm__("_init"), text_end[] __asm__("etext");

/* It has a page of its own. */
__asm__(".pushsection .text\n"
	".balign 4096\n"
	"spin: .fill 4096, 1, 0xc3\n"
	".popsection");
void spin(long turns);

FUNCTION void leaf(void)
{
	BURN(0.3);
}

FUNCTION void work(void)
{
	leaf();
	spin(500000000);
	__asm__ volatile("");
}

int main(int argc, char **argv)
{
	/* dec %rdi; jnz back; ret */
	static const unsigned char loop[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 };
	char *start = (char *)((long)text_start & -PAGE);
	size_t size = (text_end - start + PAGE - 1) & -PAGE;
	char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (!strcmp(argv[1], "other")) {
		start = (char *)spin;
		size = PAGE;
		memcpy(copy, loop, sizeof(loop));
	} else {
		memcpy(copy, start, size);
	}
	if (mprotect(copy, size, PROT_READ | PROT_EXEC) ||
	    mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != start ||
	    mprotect(start, size, PROT_READ | PROT_WRITE | PROT_EXEC) ||
	    mprotect(start, size, PROT_READ | PROT_EXEC))
		return 1;
	if (argc > 2 && (!fopen(argv[2], "w") || getchar() == EOF))
		return 1;
	work();
	return 0;
}
