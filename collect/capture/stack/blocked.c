#include "collect/capture/stack/blocked.h"

#include <errno.h>

#include "collect/system/proc.h"

#define CALL_ARGUMENTS 6

MxBlockedResult mx_blocked_read(MxBlocked *blocked, pid_t pid, pid_t tid, MxStackBounds *bounds,
				bool is_deep)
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
	if (blocked->call < 0)
		mx_proc_stat(pid, tid, &stat);
	mx_stack_bounds_find(bounds, pid, tid);
	blocked->is_stopped = stat.stopped;
	*snapshot = (MxSnapshot){ .thread_pointer = bounds->thread_pointer };
	mx_registers_set(&snapshot->registers, MX_REG_SP, strtoull(at, &at, 16));
	mx_registers_set(&snapshot->registers, MX_REG_PC, strtoull(at, &at, 16));
	mx_copy_stack(snapshot, pid, tid, bounds->stack_start, is_deep, &blocked->stack);
	return snapshot->stack_size ? MX_BLOCKED_READ : MX_BLOCKED_GONE;
}
