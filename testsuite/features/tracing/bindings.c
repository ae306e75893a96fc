/* A program, and with -DPLUGIN its plugin, whose calls of the allocator pass preloading by. */
#include <dlfcn.h>
#include <stdlib.h>

#define STEP __attribute__((noinline))

#ifdef PLUGIN
static void *volatile kept;
void (*volatile release)(void *) = free;

__attribute__((constructor)) static void construct(void)
{
	kept = malloc(40);
}

void take_over(void *first, void *second)
{
	kept = malloc(3000);
	free(first);
	release(second);
}
#else
STEP static void hand_over(void (*take_over)(void *, void *), void (*release)(void *))
{
	void *blocks[] = { malloc(70000), malloc(80000), malloc(90000) };

	take_over(blocks[0], blocks[1]);
	release(blocks[2]);
}

int main(void)
{
	hand_over(dlsym(dlopen("./plugin.so", RTLD_LAZY | RTLD_DEEPBIND), "take_over"),
		  dlsym(dlopen("libc.so.6", RTLD_LAZY), "free"));
}
#endif
