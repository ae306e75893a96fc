#include "collect/walk/cpython/trampoline.h"

#include "collect/arch/x86_64/python_trampoline.h"
#include "collect/walk/cpython/python.h"
#include "collect/walk/jit/jit.h"

static bool is_trampoline(MxPython *python, uint64_t start)
{
	uint8_t code[sizeof(mx_python_trampoline)];

	if (python->trampolines &&
	    g_hash_table_contains(python->trampolines, GSIZE_TO_POINTER(start)))
		return true;
	if (!mx_memory_read(&python->target->memory, start, code, sizeof(code)) ||
	    memcmp(code, mx_python_trampoline, sizeof(code)) != 0)
		return false;
	python->trampolines = python->trampolines ?: g_hash_table_new(NULL, NULL);
	return g_hash_table_add(python->trampolines, GSIZE_TO_POINTER(start));
}

static MxStep step_out(MxWalk *walk, uint64_t slot)
{
	MxRegisters caller = walk->registers;

	mx_frames_add(walk->frames, MX_FRAME_UNKNOWN, 0, 0, mx_walk_address(walk));
	caller.value[MX_REG_SP] = slot + MX_WORD;
	return mx_stack_read(walk->stack, slot, &caller.value[MX_REG_PC])
		       ? mx_walk_return(walk, &caller, false)
		       : MX_STEP_LOST;
}

bool mx_py_step_trampoline(MxTarget *target, MxWalk *walk, MxStep *step)
{
	MxPython *python =
		target->is_trial ? NULL : (MxPython *)target->runtimes[MX_RUNTIME_CPYTHON];
	const MxMapping *mapping = python ? mx_space_find(target->space, mx_walk_pc(walk)) : NULL;
	size_t places = walk->interrupted ? G_N_ELEMENTS(mx_python_trampoline_places) : 1;

	for (size_t i = 0; mapping && !mapping->object && i < places; i++) {
		if (!is_trampoline(python,
				   mx_walk_pc(walk) - mx_python_trampoline_places[i].offset))
			continue;
		mx_jit_notice_frame(target->jit);
		*step = step_out(walk, mx_walk_sp(walk) + mx_python_trampoline_places[i].pushed);
		return true;
	}
	return false;
}
