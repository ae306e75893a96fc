#include "collect/capture/goroutine.h"

#include "collect/walk/goroutine.h"
#include "collect/walk/stack.h"

/* Where in its stack a goroutine has called the vDSO is not known here. */
#define MAX_GOROUTINE_BYTES (256 << 10)

/* Stacks lie side by side in Go's heap, and a neighbour's changes would make the copy seem late. */
static void copy_top(MxSnapshot *snapshot, MxMemory *memory, uint64_t high, MxStackCopy *copy)
{
	uint64_t sp = snapshot->registers.value[MX_REG_SP];
	size_t size = MIN(high - sp, MX_MAX_STACK_BYTES);

	if (copy->size < size + MAX_GOROUTINE_BYTES) {
		mx_stack_copy_clear(copy);
		copy->bytes = g_malloc(copy->size = 2 * size + MAX_GOROUTINE_BYTES);
	}
	snapshot->stack = copy->bytes;
	snapshot->stack_size = mx_memory_read_some(memory, sp, copy->bytes, size);
}

static void copy_goroutine(MxSnapshot *snapshot, MxMemory *memory, MxGoroutine goroutine,
			   uint8_t *room)
{
	size_t size = MIN(goroutine.high - goroutine.low, MAX_GOROUTINE_BYTES);

	if (!mx_memory_read(memory, goroutine.high - size, room, size))
		return;
	snapshot->own_stack = room;
	snapshot->own_stack_start = goroutine.high - size;
	snapshot->own_stack_size = size;
	snapshot->goroutine_sp = goroutine.sp;
}

bool mx_copy_go_stacks(MxSnapshot *snapshot, pid_t tid, uint64_t curg_address, MxStackCopy *copy)
{
	uint64_t sp = snapshot->registers.value[MX_REG_SP];
	MxMemory memory = mx_memory_of_process(tid);

	if (!sp || !curg_address)
		return false;

	MxGoroutine goroutine = mx_goroutine_read(&memory, mx_memory_word(&memory, curg_address));

	if (mx_goroutine_holds(goroutine, sp)) {
		copy_top(snapshot, &memory, goroutine.high, copy);
		return true;
	}

	MxGoroutine system = mx_goroutine_of_system(&memory, goroutine.m);

	if (!mx_goroutine_holds(system, sp))
		return false;
	copy_top(snapshot, &memory, system.high, copy);
	copy_goroutine(snapshot, &memory, goroutine, copy->bytes + snapshot->stack_size);
	return true;
}
