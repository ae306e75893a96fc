#include "collect/arch/x86_64/hotspot_frames.h"

#include "collect/arch/x86_64/frames.h"
#include "collect/arch/x86_64/hotspot_interpreter.h"
#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/native.h"

#define EPILOGUE_STEPS 8
#define PROLOGUE_STEPS 64
#define STUB_STEPS 192
/* Compiled code saves registers around some calls by pushing them below its frame. */
#define MAX_PUSHED_WORDS 96

/* What a step needs of a blob, which looking up the caller may drop. */
typedef struct {
	MxSpan code;
	uint64_t frame_size, frame_complete;
	bool is_method, is_adapter;
} Shape;

bool mx_hotspot_is_caller(MxVm *vm, const MxRegisters *caller)
{
	uint64_t pc = caller->value[MX_REG_PC];

	if (!mx_target_runtime_at(vm->target, pc))
		return false;
	if (pc == vm->call_stub_return || mx_interpreter_holds(vm, pc))
		return true;

	MxSite *site = mx_code_cache_find(vm, pc);

	return site && mx_site_is_return(vm, site, pc);
}

/* The JVM's C++ calls some stubs, but never a compiled method. */
static bool is_caller_of(MxVm *vm, const Shape *shape, const MxRegisters *caller)
{
	uint64_t pc = caller->value[MX_REG_PC];

	if (shape->is_method || mx_target_runtime_at(vm->target, pc))
		return mx_hotspot_is_caller(vm, caller);
	return mx_native_is_return(vm->target, pc);
}

bool mx_hotspot_pop_emulated(const MxEmulation *emulation, MxRegisters *caller)
{
	uint64_t sp = emulation->registers.value[MX_REG_SP], pc;

	if (!mx_emulation_read(emulation, sp, &pc))
		return false;
	*caller = emulation->registers;
	mx_registers_set(caller, MX_REG_PC, pc);
	mx_registers_set(caller, MX_REG_SP, sp + MX_WORD);
	return true;
}

/* The prologue has run on paper, so part of the frame is only there. */
static bool pop_emulated_frame(MxEmulation *emulation, uint64_t size, MxRegisters *caller)
{
	uint64_t end = emulation->registers.value[MX_REG_SP] + size, fp = 0;

	mx_emulation_read(emulation, end - 2 * MX_WORD, &fp);
	mx_registers_set(&emulation->registers, MX_REG_FP, fp);
	mx_registers_set(&emulation->registers, MX_REG_SP, end - MX_WORD);
	return mx_hotspot_pop_emulated(emulation, caller);
}

static bool by_emulation(MxVm *vm, const MxWalk *walk, const Shape *shape, MxRegisters *caller)
{
	bool in_prologue =
		shape->is_method && shape->frame_size && mx_walk_pc(walk) < shape->frame_complete;
	bool in_body = shape->is_method && shape->frame_size && !in_prologue;
	MxCourse course = { .start = shape->code.start,
			    .end = shape->code.end,
			    .goal = in_prologue ? shape->frame_complete : 0,
			    .steps = in_body       ? EPILOGUE_STEPS
				     : in_prologue ? PROLOGUE_STEPS
						   : STUB_STEPS,
			    .passes_calls = !in_body,
			    .passes_leave = true };
	MxEmulation emulation;
	MxEmulationEnd end = mx_emulate(walk, &course, &emulation);
	uint64_t sender_sp;

	if (end == MX_EMULATION_STUCK ||
	    !(end == MX_EMULATION_AT_GOAL
		      ? pop_emulated_frame(&emulation, shape->frame_size, caller)
		      : mx_hotspot_pop_emulated(&emulation, caller)))
		return false;
	/* On the way into the interpreter the arguments grow the stack, and r13 has the caller's
	 * sp. */
	if (shape->is_adapter && !mx_interpreter_holds(vm, caller->value[MX_REG_PC]) &&
	    mx_registers_get(caller, MX_REG_R13, &sender_sp) &&
	    sender_sp - caller->value[MX_REG_SP] < MX_PAGE_BYTES)
		caller->value[MX_REG_SP] = sender_sp;
	return is_caller_of(vm, shape, caller);
}

static bool by_size(MxVm *vm, MxWalk *walk, const Shape *shape, unsigned pushed_words,
		    MxRegisters *caller)
{
	return shape->frame_size &&
	       mx_arch_pop_frame(walk->stack,
				 mx_walk_sp(walk) + shape->frame_size + pushed_words * MX_WORD,
				 caller) &&
	       is_caller_of(vm, shape, caller);
}

static bool find_method_caller(MxVm *vm, MxWalk *walk, const Shape *shape, MxRegisters *caller)
{
	if (walk->interrupted && by_emulation(vm, walk, shape, caller))
		return true;
	for (unsigned pushed = 0; pushed <= MAX_PUSHED_WORDS; pushed++)
		if (by_size(vm, walk, shape, pushed, caller))
			return true;
	return false;
}

static bool find_stub_caller(MxVm *vm, MxWalk *walk, const Shape *shape, MxRegisters *caller)
{
	bool is_call_stub = !walk->interrupted && mx_walk_pc(walk) == vm->call_stub_return;

	if (!walk->interrupted && by_size(vm, walk, shape, 0, caller))
		return true;
	if (!is_call_stub && by_emulation(vm, walk, shape, caller))
		return true;
	if (walk->interrupted && mx_arch_pop_return(walk->stack, &walk->registers, caller) &&
	    is_caller_of(vm, shape, caller))
		return true;
	if (walk->interrupted && by_size(vm, walk, shape, 0, caller))
		return true;
	return !shape->is_adapter && mx_arch_pop_linked(walk->stack, &walk->registers, caller) &&
	       is_caller_of(vm, shape, caller);
}

/* A frame that has been deoptimised returns to a handler, and keeps its true pc in a slot. */
static MxSite *undo_deoptimisation(MxVm *vm, MxWalk *walk, MxSite *site)
{
	const MxBlob *blob = site->blob;
	uint64_t pc = mx_walk_pc(walk);

	if ((pc != blob->deopt_handlers[0] && pc != blob->deopt_handlers[1]) ||
	    !mx_stack_read(walk->stack, mx_walk_sp(walk) + blob->original_pc, &pc) ||
	    pc < blob->code.start || pc > blob->code.end)
		return site;
	walk->registers.value[MX_REG_PC] = pc;
	walk->interrupted = false;
	return mx_code_cache_find(vm, pc);
}

MxStep mx_hotspot_step(MxVm *vm, MxWalk *walk)
{
	if (mx_interpreter_holds(vm, mx_walk_pc(walk)))
		return mx_interpreter_step(vm, walk);

	MxSite *site = mx_code_cache_find(vm, mx_walk_pc(walk));
	MxRegisters caller;

	if (!site || !(site = undo_deoptimisation(vm, walk, site))) {
		mx_frames_add(walk->frames, MX_FRAME_UNKNOWN, 0, 0, mx_walk_address(walk));
		return MX_STEP_LOST;
	}
	const MxBlob *blob = site->blob;
	Shape shape = { blob->code, blob->frame_size, blob->frame_complete, blob->is_method,
			!blob->is_method && g_str_has_prefix(blob->name, "I2C/C2I") };

	mx_site_add_frame(vm, site, walk);
	if (!(shape.is_method ? find_method_caller : find_stub_caller)(vm, walk, &shape, &caller))
		return MX_STEP_LOST;
	return mx_walk_return(walk, &caller);
}
