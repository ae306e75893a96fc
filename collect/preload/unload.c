/*
 * libunwind remembers the frame at each address for good, and the recorder the stack of each hash.
 * Other code at the same address would get wrong stacks or crash, so what dlclose() frees is kept
 * reserved.
 */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/mman.h>

#include "collect/preload/next.h"
#include "collect/preload/session.h"

#define MAX_OBJECTS 16384

typedef struct {
	size_t count;
	struct dl_find_object objects[MAX_OBJECTS];
} Loaded;

static int add_object(struct dl_phdr_info *info, size_t size, void *context)
{
	Loaded *loaded = context;

	(void)size;
	loaded->count += !_dl_find_object((void *)info->dlpi_phdr, &loaded->objects[loaded->count]);
	return loaded->count == MAX_OBJECTS;
}

static void reserve_if_gone(char *start, const char *end)
{
	struct dl_find_object found;

	if (_dl_find_object(start, &found) < 0)
		(void)mmap(start, end - start, PROT_NONE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
			   0);
}

MX_EXPORT int dlclose(void *handle)
{
	if (!mx_session_wants(MX_WANT_STARTS))
		return NEXT(dlclose)(handle);

	int saved = errno;
	Loaded *loaded = mmap(NULL, sizeof(*loaded), PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	errno = saved;
	if (loaded == MAP_FAILED)
		return NEXT(dlclose)(handle);
	dl_iterate_phdr(add_object, loaded);

	int result = NEXT(dlclose)(handle);

	saved = errno;
	for (size_t i = 0; i < loaded->count; i++)
		reserve_if_gone(loaded->objects[i].dlfo_map_start, loaded->objects[i].dlfo_map_end);
	munmap(loaded, sizeof(*loaded));
	errno = saved;
	return result;
}
