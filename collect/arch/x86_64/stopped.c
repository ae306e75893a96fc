/* A thread's registers and its thread pointer, from outside. */
#include "collect/arch/x86_64/registers.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LONG_MODE_SELECTOR 0x33
#define THREAD_BLOCK_WORDS 256
/* The kernel's own code, which no program sees. */
#define ERESTARTNOHAND 514

/* The number of the call that the thread is leaving, or -1. */
static long call_of(const MxStopped *stopped)
{
	return stopped->cs == LONG_MODE_SELECTOR ? (long)stopped->orig_rax : -1;
}

bool mx_stopped_read(MxStopped *stopped, pid_t tid)
{
	return ptrace(PTRACE_GETREGS, tid, NULL, stopped) == 0;
}

uint64_t mx_stopped_describe(const MxStopped *stopped, MxRegisters *registers)
{
	const uint64_t values[MX_REG_COUNT] = {
		stopped->rax, stopped->rdx, stopped->rcx, stopped->rbx, stopped->rsi, stopped->rdi,
		stopped->rbp, stopped->rsp, stopped->r8,  stopped->r9,  stopped->r10, stopped->r11,
		stopped->r12, stopped->r13, stopped->r14, stopped->r15, stopped->rip,
	};

	if (stopped->cs != LONG_MODE_SELECTOR)
		return 0;
	for (int i = 0; i < MX_REG_COUNT; i++)
		mx_registers_set(registers, i, values[i]);
	return stopped->fs_base;
}

bool mx_stopped_is_in_call(const MxStopped *stopped)
{
	return (long)stopped->orig_rax >= 0;
}

void mx_stopped_undo_interruption(MxStopped *stopped, pid_t tid)
{
	/* close() has let go of the descriptor even if it fails. */
	if (!mx_stopped_is_in_call(stopped) || (long)stopped->rax != -EINTR ||
	    call_of(stopped) == SYS_close)
		return;
	stopped->rax = -ERESTARTNOHAND;
	ptrace(PTRACE_SETREGS, tid, NULL, stopped);
}

/* The C library keeps the robust list in the thread's own block, which starts with its address. */
uint64_t mx_arch_find_thread_pointer(pid_t tid)
{
	MxMemory memory = mx_memory_of_process(tid);
	uint64_t list = 0, words[THREAD_BLOCK_WORDS];
	size_t size;

	syscall(SYS_get_robust_list, tid, &list, &size);
	if (!list || !mx_memory_read(&memory, list - sizeof(words), words, sizeof(words)))
		return 0;
	for (size_t back = 1; back <= THREAD_BLOCK_WORDS; back++) {
		const uint64_t *block = words + THREAD_BLOCK_WORDS - back;

		if (back > 2 && block[0] == list - back * MX_WORD && block[2] == block[0])
			return block[0];
	}
	return 0;
}
