#include "collect/walk/hotspot/jit_state.h"

#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/hotspot/compilations.h"
#include "common/base/units.h"

#define READING_INTERVAL (20 * MX_MILLISECOND)
#define RECORD_INTERVAL (100 * MX_MILLISECOND)
/* CompileBroker's state while it takes no new tasks is 0, and 2 once it never will. */
#define COMPILING 1

/* CompileQueue is not in the exported tables. In 8 it has a lock after its name. */
static uint64_t queue_length(const MxVm *vm, MxVmFieldId id)
{
	uint64_t queue = mx_vm_read(&vm->structs, id, 0);

	return queue ? (uint32_t)mx_memory_word(vm->structs.memory,
						queue + (vm->version == 8 ? 5 : 4) * MX_WORD)
		     : 0;
}

static uint64_t cache_size(const MxVm *vm)
{
	uint64_t size = 0;
	const MxCodeHeap *heap;

	for (size_t i = 0; (heap = mx_code_cache_heap(vm->code_cache, i)); i++)
		size += heap->memory.end - heap->memory.start;
	return size;
}

void mx_jit_state_poll(MxVm *vm)
{
	MxJitState *state = &vm->jit_state;
	int64_t time = vm->target->round->time;

	if (!mx_vm_has(&vm->structs, MX_VM_COMPILER_STATE) ||
	    time - state->read_at < READING_INTERVAL)
		return;
	state->read_at = time;
	state->was_stopped |=
		(uint32_t)mx_vm_read(&vm->structs, MX_VM_COMPILER_STATE, 0) != COMPILING;
	if (state->last.time && time - state->last.time < RECORD_INTERVAL)
		return;

	MxJitRecord record = { state->last.time,
			       queue_length(vm, MX_VM_C1_QUEUE),
			       queue_length(vm, MX_VM_C2_QUEUE),
			       mx_compilations_used_bytes(vm),
			       cache_size(vm),
			       state->was_stopped };
	bool has_changed = memcmp(&record, &state->last, sizeof(record)) != 0;

	record.time = time;
	state->last = record;
	state->was_stopped = false;
	if (has_changed && !vm->structs.memory->gone)
		mx_stream_append(vm->target->events, MX_RECORD_JIT, &record);
}
