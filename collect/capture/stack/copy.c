#include "collect/capture/stack/copy.h"

#include "collect/system/proc.h"

#define USUAL_BYTES (256 << 10)

void mx_stack_bounds_find(MxStackBounds *bounds, pid_t pid, pid_t tid)
{
	MxProcStat stat = { 0 };

	if (bounds->known)
		return;
	mx_proc_stat(pid, tid, &stat);
	*bounds = (MxStackBounds){ false, mx_arch_find_thread_pointer(tid), stat.stack_start };
	/* A new thread registers its list a moment after it starts, if ever. */
	bounds->known = bounds->thread_pointer || stat.usage.user_ns;
}

void mx_stack_copy_clear(MxStackCopy *copy)
{
	g_clear_pointer(&copy->bytes, g_free);
	copy->size = 0;
}

void mx_copy_stack_top(MxSnapshot *snapshot, MxMemory *memory, size_t size, MxStackCopy *copy)
{
	if (copy->size < size + MX_OTHER_STACK_BYTES) {
		mx_stack_copy_clear(copy);
		copy->bytes = g_malloc(copy->size = 2 * size + MX_OTHER_STACK_BYTES);
	}
	snapshot->stack = copy->bytes;
	snapshot->stack_size = mx_memory_read_some(memory, snapshot->registers.value[MX_REG_SP],
						   copy->bytes, size);
}

/* How far down its stack is mapped is not known. */
static void copy_own_stack(MxSnapshot *snapshot, MxMemory *memory, uint64_t top, uint8_t *room)
{
	for (size_t size = MX_OTHER_STACK_BYTES; top && size >= MX_MIN_PAGE_BYTES; size /= 2) {
		if (!mx_memory_read(memory, top - size, room, size))
			continue;
		snapshot->own_stack = room;
		snapshot->own_stack_start = top - size;
		snapshot->own_stack_size = size;
		return;
	}
}

/* The C library keeps a thread's own storage just above its stack. */
void mx_copy_stack(MxSnapshot *snapshot, pid_t pid, pid_t tid, uint64_t stack_start, bool is_deep,
		   MxStackCopy *copy)
{
	MxMemory memory = mx_memory_of_process(tid);
	uint64_t sp = snapshot->registers.value[MX_REG_SP], first_top = stack_start + 2 * MX_WORD;
	uint64_t size = MIN(snapshot->thread_pointer - sp, first_top - sp);
	bool is_foreign = size > MX_MAX_STACK_BYTES;

	if (!sp)
		return;
	if (is_foreign)
		size = is_deep ? USUAL_BYTES : MX_SAMPLE_STACK_BYTES;
	else if (!is_deep)
		size = MIN(size, USUAL_BYTES);
	mx_copy_stack_top(snapshot, &memory, size, copy);
	if (is_deep && (is_foreign || snapshot->stack_size < size))
		copy_own_stack(snapshot, &memory, pid == tid ? first_top : snapshot->thread_pointer,
			       copy->bytes + size);
}
