#include "collect/capture/stack/copy.h"

#include "collect/arch/arch.h"
#include "collect/memory/goroutine.h"
#include "collect/memory/stack.h"
#include "collect/system/proc.h"

#define USUAL_BYTES (256 << 10)
#define MAX_OTHER_BYTES (256 << 10)
/* A system stack that is larger is the C library's, and its first frames lie above Go's bound. */
#define MAX_HEAP_SYSTEM_BYTES (16 << 10)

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

/* Room for another stack is left behind it. */
static void read_top(MxSnapshot *snapshot, MxMemory *memory, size_t size, MxStackCopy *copy)
{
	if (copy->size < size + MAX_OTHER_BYTES) {
		mx_stack_copy_clear(copy);
		copy->bytes = g_malloc(copy->size = 2 * size + MAX_OTHER_BYTES);
	}
	snapshot->stack = copy->bytes;
	snapshot->stack_size = mx_memory_read_some(memory, snapshot->registers.value[MX_REG_SP],
						   copy->bytes, size);
}

/* How far down its stack is mapped is not known. */
static void copy_own_stack(MxSnapshot *snapshot, MxMemory *memory, uint64_t top, uint8_t *room)
{
	for (size_t size = MAX_OTHER_BYTES; top && size >= MX_MIN_PAGE_BYTES; size /= 2) {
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
	read_top(snapshot, &memory, size, copy);
	if (is_deep && (is_foreign || snapshot->stack_size < size))
		copy_own_stack(snapshot, &memory, pid == tid ? first_top : snapshot->thread_pointer,
			       copy->bytes + size);
}

/* Stacks lie side by side in Go's heap, and a neighbour's changes would make the copy seem late. */
static void copy_top(MxSnapshot *snapshot, MxMemory *memory, uint64_t end, MxStackCopy *copy)
{
	uint64_t sp = snapshot->registers.value[MX_REG_SP];

	read_top(snapshot, memory, MIN(end - sp, MX_MAX_STACK_BYTES), copy);
}

static void copy_other(MxSnapshot *snapshot, MxMemory *memory, uint64_t start, uint64_t end,
		       MxStackCopy *copy)
{
	uint8_t *room = copy->bytes + snapshot->stack_size;

	snapshot->own_stack = room;
	snapshot->own_stack_start = start;
	snapshot->own_stack_size =
		mx_memory_read_some(memory, start, room, MIN(end - start, MAX_OTHER_BYTES));
}

/* The C library keeps a thread's own storage just above its stack. */
static uint64_t end_of(MxGoroutine system, uint64_t thread_pointer)
{
	if (system.high - system.low <= MAX_HEAP_SYSTEM_BYTES)
		return system.high;
	return system.high + (thread_pointer - system.high < MX_MAX_STACK_BYTES
				      ? thread_pointer - system.high
				      : MAX_OTHER_BYTES);
}

static bool copy_both(MxSnapshot *snapshot, MxMemory memory, uint64_t curg_address,
		      MxStackCopy *copy)
{
	uint64_t sp = snapshot->registers.value[MX_REG_SP];
	MxGoroutine goroutine = mx_goroutine_read(&memory, mx_memory_word(&memory, curg_address));
	MxGoroutine system = mx_goroutine_of_system(&memory, goroutine.m);
	uint64_t system_end = end_of(system, snapshot->thread_pointer);

	if (mx_goroutine_holds(goroutine, sp)) {
		copy_top(snapshot, &memory, goroutine.high, copy);
		copy_other(snapshot, &memory, system.sp, system_end, copy);
	} else if (mx_goroutine_holds(system, sp)) {
		/* A call of the vDSO does not note where it has left the goroutine's stack. */
		uint64_t size = MIN(goroutine.high - goroutine.low, MAX_OTHER_BYTES);

		copy_top(snapshot, &memory, system_end, copy);
		copy_other(snapshot, &memory, goroutine.high - size, goroutine.high, copy);
	} else {
		return false;
	}
	snapshot->go = (MxGoSwitches){ goroutine.sp, system.sp };
	return true;
}

/* Any program may have a stack's bounds behind that register, but only Go an m that points back. */
static bool copy_current(MxSnapshot *snapshot, MxMemory memory, MxStackCopy *copy)
{
	uint64_t g = snapshot->registers.value[MX_REG_GO_G];
	MxGoroutine current = mx_goroutine_read(&memory, g);

	if (!mx_goroutine_holds(current, snapshot->registers.value[MX_REG_SP]) || !current.m ||
	    mx_goroutine_of_system(&memory, current.m).m != current.m)
		return false;
	copy_top(snapshot, &memory,
		 mx_memory_word(&memory, current.m) == g ? end_of(current, snapshot->thread_pointer)
							 : current.high,
		 copy);
	return true;
}

bool mx_copy_go_stacks(MxSnapshot *snapshot, pid_t tid, uint64_t curg_address, bool is_deep,
		       MxStackCopy *copy)
{
	MxMemory memory = mx_memory_of_process(tid);

	return snapshot->registers.value[MX_REG_SP] &&
	       ((curg_address && copy_both(snapshot, memory, curg_address, copy)) ||
		(is_deep && copy_current(snapshot, memory, copy)));
}
