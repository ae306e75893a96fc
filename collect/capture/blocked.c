#include "collect/capture/blocked.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/system/proc.h"
#include "collect/walk/memory.h"

#define CALL_ARGUMENTS 6
#define THREAD_BLOCK_WORDS 256

/* The C library keeps the robust list in the thread's own block, which starts with its address. */
static uint64_t find_thread_pointer(pid_t tid)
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

MxBlockedResult mx_blocked_read(MxBlocked *blocked, pid_t pid, pid_t tid, MxStackBounds *bounds)
{
	MxSnapshot *snapshot = &blocked->snapshot;
	MxProcStat stat = { 0 };
	char text[256], *at;

	/* "running", or the call, its arguments if it is not -1, the stack pointer and the pc. */
	if (!mx_proc_read_short(pid, tid, "syscall", text, sizeof(text)))
		return errno == EACCES || errno == EPERM ? MX_BLOCKED_DENIED : MX_BLOCKED_GONE;
	blocked->call = strtol(text, &at, 10);
	if (at == text)
		return MX_BLOCKED_RUNNING;
	for (size_t i = 0; i < CALL_ARGUMENTS; i++) {
		uint64_t argument = blocked->call < 0 ? 0 : strtoull(at, &at, 16);

		if (i < G_N_ELEMENTS(blocked->arguments))
			blocked->arguments[i] = argument;
	}
	if (!bounds->known || blocked->call < 0)
		mx_proc_stat(pid, tid, &stat);
	/* A new thread registers its list a moment after it starts. */
	if (!bounds->known) {
		*bounds = (MxStackBounds){ false, find_thread_pointer(tid), stat.stack_start };
		bounds->known = bounds->thread_pointer;
	}
	blocked->is_stopped = stat.stopped;
	*snapshot = (MxSnapshot){ .thread_pointer = bounds->thread_pointer };
	mx_registers_set(&snapshot->registers, MX_REG_SP, strtoull(at, &at, 16));
	mx_registers_set(&snapshot->registers, MX_REG_PC, strtoull(at, &at, 16));
	mx_copy_stack(snapshot, tid, bounds->stack_start, &blocked->stack);
	return snapshot->stack_size ? MX_BLOCKED_READ : MX_BLOCKED_GONE;
}
