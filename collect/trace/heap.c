/*
 * malloc's family. A block is noted after it is allocated and before it is freed, so the notes on
 * one address are in order whichever threads make them.
 */
#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>

#include "collect/trace/next.h"
#include "collect/trace/notes.h"

/* An allocator may call its own functions, as reallocarray() does realloc(). */
static __thread bool is_inside;
static __thread bool was_called;

static bool begin(MxWant want)
{
	was_called = true;
	if (is_inside || !mx_session_wants(want))
		return false;
	return is_inside = true;
}

static void *end(void *block, size_t size)
{
	is_inside = false;
	if (block && mx_session_wants(MX_WANT_ALLOCATIONS))
		mx_note_call((MxNote){ .kind = MX_NOTE_ALLOCATE,
				       .amount = size,
				       .object = (uintptr_t)block,
				       .stack = mx_note_stack() });
	return block;
}

#define ALLOCATOR(name, parameters, arguments, size)                                               \
	MX_EXPORT void *name parameters                                                            \
	{                                                                                          \
		typeof(&(name)) function = NEXT(name);                                             \
                                                                                                   \
		return begin(MX_WANT_ALLOCATIONS) ? end(function arguments, size)                  \
						  : function arguments;                            \
	}

ALLOCATOR(malloc, (size_t size), (size), size)
ALLOCATOR(calloc, (size_t count, size_t size), (count, size), (count * size))
ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(valloc, (size_t size), (size), size)
ALLOCATOR(pvalloc, (size_t size), (size), size)

MX_EXPORT int posix_memalign(void **block, size_t alignment, size_t size)
{
	bool is_traced = begin(MX_WANT_ALLOCATIONS);
	int failure = NEXT(posix_memalign)(block, alignment, size);

	if (is_traced)
		end(failure ? NULL : *block, size);
	return failure;
}

static bool begin_resize(uintptr_t old)
{
	if (!begin(MX_WANT_FREES))
		return false;
	if (old)
		mx_note_plain(MX_NOTE_RESIZE, old);
	return true;
}

static void *end_resize(uintptr_t old, void *block, size_t size)
{
	if (old && !block && size)
		mx_note_plain(MX_NOTE_KEEP, old);
	return end(block, size);
}

MX_EXPORT void *realloc(void *block, size_t size)
{
	uintptr_t old = (uintptr_t)block;
	bool is_traced = begin_resize(old);

	block = NEXT(realloc)(block, size);
	return is_traced ? end_resize(old, block, size) : block;
}

MX_EXPORT void *reallocarray(void *block, size_t count, size_t size)
{
	uintptr_t old = (uintptr_t)block;
	bool is_traced = begin_resize(old);
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		bytes = SIZE_MAX;
	block = NEXT(reallocarray)(block, count, size);
	return is_traced ? end_resize(old, block, bytes) : block;
}

MX_EXPORT void free(void *block)
{
	if (block && !is_inside && mx_session_wants(MX_WANT_FREES))
		mx_note_plain(MX_NOTE_FREE, (uintptr_t)block);
	NEXT(free)(block);
}

/* An executable's own malloc comes before the library's. Its address alone may be a stub's. */
__attribute__((constructor)) static void check_allocator(void)
{
	if (!mx_session_wants(MX_WANT_FREES))
		return;
	is_inside = true;

	typeof(&malloc) allocate = dlsym(RTLD_DEFAULT, "malloc");
	typeof(&free) release = dlsym(RTLD_DEFAULT, "free");

	was_called = false;
	release(allocate(1));
	mx_session.pool->own_allocators += !was_called;
	is_inside = false;
}
