#include "collect/preload/next.h"

#include <dlfcn.h>
#include <errno.h>

extern MxNext first_next[] __asm__("__start_mx_next") __attribute__((visibility("hidden")));
extern MxNext end_of_next[] __asm__("__stop_mx_next") __attribute__((visibility("hidden")));

__attribute__((constructor)) static void find_all(void)
{
	int saved = errno;

	for (MxNext *next = first_next; next < end_of_next; next++)
		if (!next->function)
			next->function = next->version
						 ? dlvsym(RTLD_NEXT, next->name, next->version)
						 : dlsym(RTLD_NEXT, next->name);
	errno = saved;
}

void *mx_next_find(const MxNext *next)
{
	find_all();
	return next->function;
}
