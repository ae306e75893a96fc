#include "collect/capture/copy.h"

#include "collect/walk/stack.h"

/* Of a stack that the program has made itself. */
#define FOREIGN_STACK_BYTES (32 << 10)

/* The C library keeps a thread's own storage just above its stack. */
void mx_copy_stack(MxSnapshot *snapshot, pid_t tid, uint64_t stack_start, MxStackCopy *copy)
{
	MxMemory memory = mx_memory_of_process(tid);
	uint64_t sp = snapshot->registers.value[MX_REG_SP];
	uint64_t size = MIN(snapshot->thread_pointer - sp, stack_start + 2 * MX_WORD - sp);

	size = size > MX_MAX_STACK_BYTES ? FOREIGN_STACK_BYTES : MIN(size, sizeof(*copy));
	snapshot->stack = copy->bytes;
	snapshot->stack_size = sp ? mx_memory_read_some(&memory, sp, copy->bytes, size) : 0;
}
