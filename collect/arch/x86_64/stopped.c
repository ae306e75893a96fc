#include "collect/arch/x86_64/stopped.h"

#include <errno.h>
#include <glib.h>
#include <sys/syscall.h>

#define LONG_MODE_SELECTOR 0x33
#define SYSCALL_BYTES 2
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

bool mx_stopped_after_wait(const MxStopped *stopped)
{
	static const long waits[] = {
		SYS_futex,         SYS_poll,
		SYS_ppoll,         SYS_select,
		SYS_pselect6,      SYS_epoll_wait,
		SYS_epoll_pwait,   SYS_epoll_pwait2,
		SYS_nanosleep,     SYS_clock_nanosleep,
		SYS_wait4,         SYS_waitid,
		SYS_pause,         SYS_rt_sigtimedwait,
		SYS_rt_sigsuspend, SYS_restart_syscall,
		SYS_accept,        SYS_accept4,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(waits); i++)
		if (call_of(stopped) == waits[i])
			return true;
	return false;
}

bool mx_stopped_after_exec(const MxStopped *stopped)
{
	return call_of(stopped) == SYS_execve || call_of(stopped) == SYS_execveat;
}

bool mx_stopped_undo_interruption(MxStopped *stopped)
{
	/* close() has let go of the descriptor even if it fails. */
	if ((long)stopped->orig_rax < 0 || (long)stopped->rax != -EINTR ||
	    call_of(stopped) == SYS_close)
		return false;
	stopped->rax = -ERESTARTNOHAND;
	return true;
}

MxTransfer mx_stopped_transfer(const MxStopped *stopped, int *fd)
{
	long call = call_of(stopped);

	*fd = (int)stopped->rdi;
	if ((long)stopped->rax <= 0 ||
	    stopped->rax >= (call == SYS_getrandom ? stopped->rsi : stopped->rdx))
		return MX_TRANSFER_WHOLE;
	if (call == SYS_write || call == SYS_sendto)
		return MX_TRANSFER_SHORT_WRITE;
	if (call == SYS_read || call == SYS_pread64)
		return MX_TRANSFER_SHORT_READ;
	return call == SYS_getrandom ? MX_TRANSFER_SHORT_RANDOM : MX_TRANSFER_WHOLE;
}

MxStopped mx_stopped_repeat(const MxStopped *stopped)
{
	MxStopped again = *stopped;

	again.rip -= SYSCALL_BYTES;
	again.rax = stopped->orig_rax;
	return again;
}

MxStopped mx_stopped_write_rest(const MxStopped *stopped)
{
	MxStopped rest = mx_stopped_repeat(stopped);

	rest.rsi += stopped->rax;
	rest.rdx -= stopped->rax;
	return rest;
}

void mx_stopped_add_rest(MxStopped *stopped, const MxStopped *rest)
{
	stopped->rax += MAX((long)rest->rax, 0);
}
