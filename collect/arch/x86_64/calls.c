/* What system calls wait for. */
#include "collect/arch/arch.h"

#include <sys/syscall.h>

MxWaitCause mx_call_wait_cause(long call, const uint64_t *arguments)
{
	switch (call) {
	case SYS_futex:
	case SYS_futex_waitv:
	case SYS_semop:
	case SYS_semtimedop:
	case SYS_flock:
	case SYS_fcntl:
		return MX_WAIT_LOCK;
	case SYS_nanosleep:
	case SYS_clock_nanosleep:
	case SYS_pause:
	case SYS_rt_sigsuspend:
	case SYS_rt_sigtimedwait:
		return MX_WAIT_SLEEP;
	case SYS_select:
	case SYS_pselect6:
		return (int)arguments[0] ? MX_WAIT_IO : MX_WAIT_SLEEP;
	case SYS_poll:
	case SYS_ppoll:
		return (int)arguments[1] ? MX_WAIT_IO : MX_WAIT_SLEEP;
	case SYS_wait4:
	case SYS_waitid:
	case SYS_fork:
	case SYS_vfork:
	case SYS_clone:
	case SYS_clone3:
	case SYS_restart_syscall:
	case SYS_mmap:
	case SYS_munmap:
	case SYS_mprotect:
	case SYS_madvise:
	case SYS_brk:
	case SYS_membarrier:
		return MX_WAIT_OTHER;
	/* The rest are about files, devices and sockets, and a thread in none waits for a page. */
	default:
		return MX_WAIT_IO;
	}
}
