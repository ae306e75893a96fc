#include "collect/preload/unwind.h"

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "collect/preload/next.h"
#include "collect/preload/readable.h"

#define MAX_MUTEXES 8
/* libunwind's own calls of the library are further down, but less so than a signal handler's. */
#define OWN_CALLS_BYTES 512

static __thread volatile bool is_running;
static __thread uintptr_t frame, stack_end; /* while it is running */
static __thread bool was_left; /* by a jump, which may have spoiled the thread's cache */
static bool is_starting;
static struct dl_find_object own_object, libunwind;
static pthread_mutex_t *_Atomic mutexes[MAX_MUTEXES];

/* libunwind's own check reads and writes a pipe, whose numbers the program may have reused. */
static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writes,
			 void *context)
{
	uintptr_t sp = (uintptr_t)__builtin_frame_address(0);
	bool is_known =
		is_running && sp <= address && address < stack_end && address % sizeof(*value) == 0;

	(void)space, (void)context;
	if (!is_known && !mx_can_read(address))
		return -UNW_EINVAL;
	if (writes)
		memcpy((void *)address, value, sizeof(*value));
	else
		memcpy(value, (void *)address, sizeof(*value));
	return 0;
}

MX_EXPORT int pipe2(int ends[2], int flags)
{
	return is_starting && is_running ? -1 : NEXT(pipe2)(ends, flags);
}

typedef int (*ObjectFunc)(struct dl_phdr_info *info, size_t size, void *search);

/* libunwind looks for the object that holds an address, which its @search begins with. */
static int offer_object(ObjectFunc visit, void *search)
{
	struct dl_find_object found;

	if (_dl_find_object(*(void **)search, &found) < 0 || !found.dlfo_eh_frame)
		return 0;

	uintptr_t start = (uintptr_t)found.dlfo_map_start;
	size_t size = (uintptr_t)found.dlfo_map_end - start;
	const Elf64_Phdr headers[] = {
		{ .p_type = PT_LOAD, .p_vaddr = start, .p_memsz = size, .p_filesz = size },
		{ .p_type = PT_GNU_EH_FRAME, .p_vaddr = (uintptr_t)found.dlfo_eh_frame },
	};
	struct dl_phdr_info info = { .dlpi_name = found.dlfo_link_map->l_name,
				     .dlpi_phdr = headers,
				     .dlpi_phnum = 2 };

	return visit(&info, sizeof(info), search);
}

static bool holds(const struct dl_find_object *object, const void *address)
{
	return object->dlfo_map_start <= address && address < object->dlfo_map_end;
}

/* The real one takes a lock, whose holder may be waiting for one that this thread holds. */
MX_EXPORT int dl_iterate_phdr(ObjectFunc visit, void *context)
{
	if (is_running && holds(&libunwind, visit))
		return offer_object(visit, context);
	return NEXT(dl_iterate_phdr)(visit, context);
}

void mx_unwind_init(void)
{
	uint64_t callers[2];
	bool is_cut;

	_dl_find_object(&own_object, &own_object);
	_dl_find_object(unw_local_addr_space, &libunwind);
	is_starting = is_running = true;
	unw_get_accessors(unw_local_addr_space)->access_mem = access_memory;
	/* Its key for threads' caches is made now, while it gets one that needs no malloc. */
	mx_unwind(callers, 2, &is_cut);
	is_starting = false;
}

size_t mx_unwind(uint64_t *callers, size_t room, bool *is_cut)
{
	size_t own = 0;

	stack_end = (uintptr_t)&own + mx_readable_stack((uintptr_t)&own);
	frame = (uintptr_t)__builtin_frame_address(0);
	is_running = true;

	size_t depth = (size_t)unw_backtrace((void **)callers, (int)room);

	is_running = false;
	*is_cut = depth == room;
	while (own < depth && holds(&own_object, (void *)callers[own]))
		own++;
	memmove(callers, callers + own, (depth - own) * sizeof(*callers));
	return depth - own;
}

/* A JVM reads files of its own before it runs any Java. */
bool mx_unwind_meets_java(const uint64_t *callers, size_t depth)
{
	static atomic_bool has_jvm;
	struct dl_find_object found;

	if (!has_jvm && depth && !_dl_find_object((void *)callers[0], &found) &&
	    strstr(found.dlfo_link_map->l_name, "/libjvm.so"))
		has_jvm = true;
	for (size_t i = 0; has_jvm && i < depth; i++)
		if (_dl_find_object((void *)callers[i], &found) < 0)
			return true;
	return false;
}

bool mx_unwind_is_running(void)
{
	if (is_running && mx_frame_was_left(frame + OWN_CALLS_BYTES)) {
		is_running = false;
		was_left = true;
	}
	return is_running;
}

bool mx_unwind_is_usable(void)
{
	return !was_left;
}

bool mx_unwind_notice_mutex(pthread_mutex_t *mutex)
{
	if (!holds(&libunwind, mutex))
		return false;
	for (int i = 0; i < MAX_MUTEXES; i++) {
		pthread_mutex_t *found = NULL;

		if (atomic_compare_exchange_strong(&mutexes[i], &found, mutex) || found == mutex)
			break;
	}
	return true;
}

void mx_unwind_recover(void)
{
	for (int i = 0; i < MAX_MUTEXES && mutexes[i]; i++)
		pthread_mutex_init(mutexes[i], NULL);
	unw_flush_cache(unw_local_addr_space, 0, 0);
}
