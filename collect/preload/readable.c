#include "collect/preload/readable.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/memory/memory.h"

#define SIGNAL_FRAME_BYTES 1024
#define LARGEST_STACK (1 << 30)

extern void *first_stack_end __asm__("__libc_stack_end");

/* What lies between these has been found readable. */
static __thread uintptr_t stack_start, stack_end;

/* The kernel reads the signal set before it finds that the request makes no sense. */
bool mx_can_read(uintptr_t address)
{
	int saved = errno;
	bool can = address &&
		   syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) < 0 &&
		   errno != EFAULT;

	errno = saved;
	return can;
}

size_t mx_readable_stack(uintptr_t sp)
{
	/* But for the first thread, a stack ends below its thread's descriptor. */
	if (!stack_end)
		stack_end = stack_start = gettid() == getpid()
						  ? (uintptr_t)first_stack_end + sizeof(void *)
						  : pthread_self();
	if (stack_end - sp > LARGEST_STACK)
		return 0;
	while (sp < stack_start) {
		uintptr_t page = (stack_start - 1) & -MX_MIN_PAGE_BYTES;

		if (!mx_can_read(page))
			return 0;
		stack_start = page;
	}
	return stack_end - sp;
}

/* A signal handler that cuts into the call runs much further down. */
bool mx_frame_was_left(uintptr_t frame)
{
	uintptr_t sp = (uintptr_t)__builtin_frame_address(0);

	return sp > frame - SIGNAL_FRAME_BYTES && mx_readable_stack(sp) && mx_readable_stack(frame);
}
