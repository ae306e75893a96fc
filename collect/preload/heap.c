/*
 * malloc's family. A block is reported after it is allocated and before it is freed, so the
 * messages on one address are in order whichever threads make them.
 */
#include "collect/preload/heap.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "collect/preload/allocators.h"
#include "collect/preload/messages.h"
#include "collect/preload/next.h"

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
		mx_message_send((MxMessage){ .kind = MX_MESSAGE_ALLOCATE,
					     .amount = size,
					     .object = (uintptr_t)block,
					     .stack = mx_message_send_stack(false) });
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

/* Even inside another call, since a new_handler may free. To report it twice does no harm. */
static void send_free(uintptr_t block)
{
	if (block && mx_session_wants(MX_WANT_FREES))
		mx_message_send_plain(MX_MESSAGE_FREE, block);
}

static size_t total_size(size_t count, size_t size)
{
	return __builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size;
}

static bool begin_resize(uintptr_t old)
{
	if (!begin(MX_WANT_FREES)) {
		send_free(old);
		return false;
	}
	if (old)
		mx_message_send_plain(MX_MESSAGE_RESIZE, old);
	return true;
}

static void *end_resize(uintptr_t old, void *block, size_t size)
{
	if (old && !block && size)
		mx_message_send_plain(MX_MESSAGE_KEEP, old);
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

	block = NEXT(reallocarray)(block, count, size);
	return is_traced ? end_resize(old, block, total_size(count, size)) : block;
}

MX_EXPORT void free(void *block)
{
	send_free((uintptr_t)block);
	NEXT(free)(block);
}

static uintptr_t call(uintptr_t function, const uintptr_t *arguments)
{
	return ((uintptr_t(*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t))function)(
		arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
}

static void leave(const bool *is_traced)
{
	is_inside &= !*is_traced;
}

static bool frees_unseen(const MxSignature *signature, const uintptr_t *arguments)
{
	const char *name = signature->is_control ? (const char *)arguments[1] : NULL;

	return signature->is_opaque || (name && !strncmp(name, "arena.", strlen("arena.")) &&
					(strstr(name, ".destroy") || strstr(name, ".reset")));
}

static size_t size_of(const MxSignature *signature, const uintptr_t *arguments, const char *block)
{
	if (signature->makes_string)
		return block ? strlen(block) + 1 : 1;
	return total_size(signature->count ? arguments[signature->count] : 1,
			  arguments[signature->size]);
}

uintptr_t mx_heap_call(uintptr_t function, const MxSignature *signature, const uintptr_t *arguments)
{
	uintptr_t old = arguments[signature->old];

	if (frees_unseen(signature, arguments) && mx_session_wants(MX_WANT_FREES))
		mx_message_send_plain(MX_MESSAGE_UNSEEN_FREES, MX_UNSEEN_SO_FAR);
	if (!signature->size && !signature->makes_string) {
		send_free(old);
		return call(function, arguments);
	}

	/* operator new may throw. */
	bool is_traced __attribute__((cleanup(leave))) = begin_resize(old);
	uintptr_t result = call(function, arguments);
	void *block = (void *)result;

	if (signature->result)
		block = (int)result ? NULL : *(void **)arguments[signature->result];
	if (is_traced)
		end_resize(old, block, size_of(signature, arguments, block));
	return result;
}

/* An executable's own malloc comes before the library's. Its address alone may be a stub's. */
__attribute__((constructor)) static void check_allocator(void)
{
	if (!mx_session_wants(MX_WANT_FREES))
		return;
	mx_allocators_divert();
	is_inside = true;

	typeof(&malloc) allocate = dlsym(RTLD_DEFAULT, "malloc");
	typeof(&free) release = dlsym(RTLD_DEFAULT, "free");

	was_called = false;
	release(allocate(1));
	mx_session.buffer->own_allocators += !was_called;
	is_inside = false;
}
