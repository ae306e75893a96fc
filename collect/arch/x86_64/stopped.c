#include "collect/arch/x86_64/stopped.h"

#include <errno.h>
#include <sys/syscall.h>

#define LONG_MODE_SELECTOR 0x33
/* The kernel's own code, which no program sees. */
#define ERESTARTNOHAND 514

/* The number of the call that the thread is leaving, or -1. */
static long call_of(const MxStopped *stopped)
{
	return stopped->cs == LONG_MODE_SELECTOR ? (long)stopped->orig_rax : -1;
}

void mx_stopped_describe(const MxStopped *stopped, MxSnapshot *snapshot)
{
	const uint64_t values[MX_REG_COUNT] = {
		stopped->rax, stopped->rdx, stopped->rcx, stopped->rbx, stopped->rsi, stopped->rdi,
		stopped->rbp, stopped->rsp, stopped->r8,  stopped->r9,  stopped->r10, stopped->r11,
		stopped->r12, stopped->r13, stopped->r14, stopped->r15, stopped->rip,
	};

	if (stopped->cs != LONG_MODE_SELECTOR)
		return;
	for (int i = 0; i < MX_REG_COUNT; i++)
		mx_registers_set(&snapshot->registers, i, values[i]);
	snapshot->thread_pointer = stopped->fs_base;
}

bool mx_stopped_is_in_call(const MxStopped *stopped)
{
	return (long)stopped->orig_rax >= 0;
}

bool mx_stopped_undo_interruption(MxStopped *stopped)
{
	/* close() has let go of the descriptor even if it fails. */
	if (!mx_stopped_is_in_call(stopped) || (long)stopped->rax != -EINTR ||
	    call_of(stopped) == SYS_close)
		return false;
	stopped->rax = -ERESTARTNOHAND;
	return true;
}
