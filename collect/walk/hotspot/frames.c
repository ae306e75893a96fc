#include "collect/walk/hotspot/frames.h"

#include "collect/walk/hotspot/codecache.h"
#include "collect/walk/hotspot/freeing.h"
#include "collect/walk/target/code.h"

#define METHOD_PATIENCE 32
#define STUB_PATIENCE 192
#define MAX_PROLOGUE_BYTES 128
/* How far past its expected place a return address is looked for, where that place is in doubt. */
#define SEARCH_BYTES 512

static bool has_linked_frame(MxVm *vm, uint64_t pc)
{
	return pc == vm->call_stub_return || mx_interpreter_holds(vm, pc);
}

static bool has_gone(const MxVm *vm)
{
	return vm->structs.memory->gone;
}

static MxCodeSite *find_site(MxVm *vm, uint64_t pc)
{
	return mx_target_runtime_at(vm->target, pc) ? mx_code_cache_find(vm, pc) : NULL;
}

static bool is_in_method(MxVm *vm, uint64_t pc)
{
	const MxCodeSite *site = find_site(vm, pc);

	return site && site->blob->is_method;
}

static MxCodeSite *return_site(MxVm *vm, uint64_t pc)
{
	MxCodeSite *site = find_site(vm, pc);

	if (site && mx_site_is_return(vm, site, pc))
		return site;
	vm->met_lost_code |= site ? has_gone(vm) : mx_target_runtime_at(vm->target, pc) != NULL;
	return NULL;
}

bool mx_hotspot_calls_java(MxVm *vm, const MxRegisters *caller)
{
	uint64_t pc = caller->value[MX_REG_PC];

	return has_linked_frame(vm, pc) || (pc && pc == vm->return_barrier) || return_site(vm, pc);
}

/* The JVM's C++ calls some stubs too. */
static bool calls_stub(MxVm *vm, const MxRegisters *caller)
{
	uint64_t pc = caller->value[MX_REG_PC];

	return mx_target_runtime_at(vm->target, pc) ? mx_hotspot_calls_java(vm, caller)
						    : mx_code_is_return(vm->target, pc);
}

/* One that handles an exception replaces its return address with that of the method's handler. */
static bool can_be_returned_to(MxVm *vm, const MxRegisters *caller)
{
	return calls_stub(vm, caller) || is_in_method(vm, caller->value[MX_REG_PC]);
}

static MxEmulationEnd emulate(const MxWalk *walk, const MxBlob *blob, uint64_t goal,
			      unsigned patience, MxEmulation *emulation)
{
	return mx_emulate(walk->stack, &walk->registers,
			  &(MxEmulationBounds){ blob->code.start, blob->code.end, goal, patience,
						false, !blob->is_method && blob->frame_size,
						!walk->interrupted },
			  emulation);
}

static bool pop_prologue(MxVm *vm, const MxWalk *walk, const MxBlob *blob, MxRegisters *caller)
{
	MxEmulation emulation;
	MxEmulationEnd end = emulate(walk, blob, blob->frame_complete, STUB_PATIENCE, &emulation);

	/* Part of the frame exists only in the emulation. */
	if (end == MX_EMULATION_AT_GOAL) {
		uint64_t *registers = emulation.registers.value;

		registers[MX_REG_SP] += blob->frame_size - MX_CALL_PUSH_BYTES;
		mx_emulation_read(&emulation, registers[MX_REG_SP] - MX_WORD,
				  &registers[MX_REG_FP]);
	}
	return end != MX_EMULATION_STUCK && mx_emulation_return(&emulation, caller) &&
	       mx_hotspot_calls_java(vm, caller);
}

/*
 * Compiled code pushes registers around some calls, and pops them soon after. This sets the site's
 * frame size to include them, or returns true if an epilogue has already begun.
 */
static bool measure_frame(const MxWalk *walk, MxCodeSite *site, MxEmulation *emulation)
{
	const MxBlob *blob = site->blob;
	bool left = emulate(walk, blob, 0, METHOD_PATIENCE, emulation) != MX_EMULATION_STUCK;
	uint64_t popped = emulation->highest_sp - mx_walk_sp(walk);

	if (left && popped + MX_CALL_PUSH_BYTES >= blob->frame_size)
		site->frame_size = popped + MX_CALL_PUSH_BYTES;
	else if (left && walk->interrupted && !emulation->passed_call &&
		 mx_walk_pc(walk) < blob->stubs)
		return true;
	else
		site->frame_size = popped + blob->frame_size;
	return false;
}

/* C1 gives OSR code a second prologue, after the place where it says that the frame is complete. */
static bool measure_osr_prologue(MxVm *vm, const MxWalk *walk, const MxBlob *blob, uint64_t *depth)
{
	uint8_t code[MAX_PROLOGUE_BYTES];
	uint64_t size = mx_walk_pc(walk) - blob->osr_entry;

	if (!walk->interrupted || blob->osr_entry < blob->frame_complete || size > sizeof(code) ||
	    !mx_memory_read(vm->structs.memory, blob->osr_entry, code, size))
		return false;
	*depth = mx_arch_prologue_depth(mx_cursor(code, size));
	return *depth + MX_CALL_PUSH_BYTES < blob->frame_size;
}

static bool pop_partial_frame(MxVm *vm, MxWalk *walk, uint64_t depth, MxRegisters *caller)
{
	return (depth ? mx_arch_pop_frame(walk->stack,
					  mx_walk_sp(walk) + depth + MX_CALL_PUSH_BYTES, caller)
		      : mx_arch_pop_return(walk->stack, &walk->registers, caller)) &&
	       mx_hotspot_calls_java(vm, caller);
}

/* Whether an epilogue may have run up to the frame pointer or the return address. */
static bool may_be_leaving(MxVm *vm, MxWalk *walk)
{
	uint64_t word;

	for (uint64_t offset = 0; walk->interrupted && offset <= MX_WORD; offset += MX_WORD)
		if (mx_stack_read(walk->stack, mx_walk_sp(walk) + offset, &word) &&
		    mx_target_runtime_at(vm->target, word))
			return true;
	return false;
}

/* The first word that points to generated code decides, lest a caller be passed over. */
static bool pop_method(MxVm *vm, MxWalk *walk, uint64_t size, uint64_t doubt, MxRegisters *caller)
{
	uint64_t first = mx_walk_sp(walk) + size;

	for (uint64_t end = first; end <= first + doubt; end += MX_WORD)
		if (end % MX_CALL_ALIGNMENT == 0 && mx_arch_pop_frame(walk->stack, end, caller) &&
		    mx_target_runtime_at(vm->target, caller->value[MX_REG_PC]))
			return mx_hotspot_calls_java(vm, caller);
	return false;
}

static bool find_method_caller(MxVm *vm, MxWalk *walk, MxCodeSite *site, MxRegisters *caller)
{
	const MxBlob *blob = site->blob;
	/* At a call to Java nothing is pushed. Only the entry of a continuation has more below it.
	 */
	bool is_sure = walk->called_method && !blob->is_wrapper;
	MxEmulation emulation;
	uint64_t depth;

	if (!blob->frame_size || (walk->interrupted && mx_walk_pc(walk) < blob->frame_complete))
		return pop_prologue(vm, walk, blob, caller);
	if (measure_osr_prologue(vm, walk, blob, &depth))
		return pop_partial_frame(vm, walk, depth, caller);
	if (is_sure || site->frame_size)
		return pop_method(vm, walk, site->frame_size ?: blob->frame_size,
				  is_sure ? 0 : SEARCH_BYTES, caller);
	if (mx_target_gives_up(vm->target))
		return false;
	if (measure_frame(walk, site, &emulation) && mx_emulation_return(&emulation, caller) &&
	    mx_hotspot_calls_java(vm, caller))
		return true;
	if (!has_gone(vm))
		return pop_method(vm, walk, site->frame_size ?: blob->frame_size, SEARCH_BYTES,
				  caller);
	/* The code could not be read, so nothing was measured. */
	site->frame_size = 0;
	return !may_be_leaving(vm, walk) && pop_method(vm, walk, blob->frame_size, 0, caller);
}

/*
 * An adapter moves the arguments, and the stack pointer with them. The interpreter doesn't mind,
 * and a compiled caller's is in a register by the time that the adapter jumps into the interpreter.
 */
static void undo_adapting(MxVm *vm, const MxWalk *walk, const MxEmulation *emulation,
			  MxRegisters *caller)
{
	uint64_t *sp = &caller->value[MX_REG_SP], destination;

	if (has_linked_frame(vm, caller->value[MX_REG_PC]))
		*sp = MAX(*sp, mx_walk_sp(walk) + MX_CALL_PUSH_BYTES);
	else if (!mx_registers_get(&emulation->registers, MX_REG_PC, &destination) ||
		 mx_interpreter_holds(vm, destination))
		*sp = MAX(*sp, caller->value[mx_hotspot_abi.sender_sp]);
}

/* A stub that throws has popped the return address before it jumps to a handler. */
static bool undo_throwing(MxVm *vm, const MxWalk *walk, const MxEmulation *emulation,
			  MxRegisters *caller)
{
	uint64_t pc;

	if (!mx_emulation_read(emulation, caller->value[MX_REG_SP] - MX_WORD, &pc))
		pc = walk->registers.value[mx_hotspot_abi.throwing_pc];
	mx_registers_set(caller, MX_REG_PC, pc);
	return mx_hotspot_calls_java(vm, caller);
}

static bool follow_stub(MxVm *vm, const MxWalk *walk, const MxBlob *blob, MxRegisters *caller)
{
	MxEmulation emulation;
	MxEmulationEnd end = emulate(walk, blob, 0, STUB_PATIENCE, &emulation);

	if (end == MX_EMULATION_STUCK)
		return false;

	bool has_popped = end == MX_EMULATION_JUMPED && blob->frame_size &&
			  emulation.registers.value[MX_REG_SP] % MX_CALL_ALIGNMENT == 0;

	if (!has_popped && mx_emulation_return(&emulation, caller) && calls_stub(vm, caller)) {
		if (g_str_has_prefix(blob->name, "I2C/C2I"))
			undo_adapting(vm, walk, &emulation, caller);
		return true;
	}
	*caller = emulation.registers;
	/* Its last jump, to the handler, may be all that is left to tell the method by. */
	if (has_popped && !emulation.passed_call && is_in_method(vm, caller->value[MX_REG_PC]))
		return true;
	return end == MX_EMULATION_JUMPED && undo_throwing(vm, walk, &emulation, caller);
}

static bool pop_sized_stub(MxVm *vm, MxWalk *walk, const MxBlob *blob, MxRegisters *caller)
{
	return blob->frame_size &&
	       mx_arch_pop_frame(walk->stack, mx_walk_sp(walk) + blob->frame_size, caller) &&
	       calls_stub(vm, caller);
}

static bool pop_linked_stub(MxVm *vm, MxWalk *walk, MxRegisters *caller)
{
	uint64_t sp = mx_walk_sp(walk);

	/* A stub that links no frame leaves the frame pointer at one far above. */
	return walk->registers.value[MX_REG_FP] - sp < 4 * MX_MIN_PAGE_BYTES &&
	       mx_arch_pop_linked(walk->stack, &walk->registers, caller) && calls_stub(vm, caller);
}

/* Ciphers are too long to run for each sample, and C1's stubs also leave with their frames
 * standing. */
static const MxFrameRule *find_stub_rule(MxVm *vm, const MxWalk *walk, MxCodeSite *site)
{
	const MxBlob *blob = site->blob;
	MxFrameRule rule;

	if (site->has_sought_rule ||
	    !(blob->frame_size || g_str_has_prefix(blob->name, "StubRoutines")) ||
	    mx_target_gives_up(vm->target))
		return site->rule;
	site->has_sought_rule = true;
	if (mx_infer_from_exit(
		    &(MxCodeRange){ vm->structs.memory, blob->code.start, blob->code.end },
		    &walk->registers, !walk->interrupted, &rule) == MX_INFERRED_RULE)
		site->rule = g_memdup2(&rule, sizeof(rule));
	return site->rule;
}

static bool find_stub_caller(MxVm *vm, MxWalk *walk, MxCodeSite *site, MxRegisters *caller)
{
	const MxBlob *blob = site->blob;

	if (mx_walk_pc(walk) == vm->call_stub_return)
		return pop_linked_stub(vm, walk, caller);

	const MxFrameRule *rule = find_stub_rule(vm, walk, site);

	if (rule && mx_frame_rule_apply(rule, walk->stack, &walk->registers, caller) &&
	    can_be_returned_to(vm, caller))
		return true;
	if (!walk->interrupted)
		return pop_sized_stub(vm, walk, blob, caller) ||
		       follow_stub(vm, walk, blob, caller) ||
		       (!has_gone(vm) && pop_linked_stub(vm, walk, caller));
	if (follow_stub(vm, walk, blob, caller))
		return true;
	/* These guesses are for what the emulation has seen and could not follow. */
	return !has_gone(vm) &&
	       ((mx_arch_pop_return(walk->stack, &walk->registers, caller) &&
		 calls_stub(vm, caller)) ||
		pop_linked_stub(vm, walk, caller) || pop_sized_stub(vm, walk, blob, caller));
}

/* A frame that has been deoptimised returns to a handler, and keeps its true pc in a slot. */
static MxCodeSite *undo_deoptimisation(MxVm *vm, MxWalk *walk, MxCodeSite *site)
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

/* Such a stub is on the way from the method to its callee, and is no frame of either. */
static bool is_calling_interpreter(const MxWalk *walk, const MxBlob *blob)
{
	return walk->interrupted && blob->stubs <= mx_walk_pc(walk) &&
	       mx_walk_pc(walk) < blob->deopt_handlers[0] && mx_walk_sp(walk) % MX_CALL_ALIGNMENT;
}

/* Where the frozen frames would be is the frame by which the carrier entered the continuation. */
static MxWalkStep step_over_frozen(MxVm *vm, MxWalk *walk)
{
	uint64_t pc = mx_vm_read(&vm->structs, MX_VM_CONTINUATION_RETURN, 0);
	MxCodeSite *site = find_site(vm, pc);
	MxRegisters caller;

	mx_frames_add(walk->frames, MX_FRAME_FROZEN, 0, 0, 0);
	walk->registers.value[MX_REG_PC] = pc;
	return site && find_method_caller(vm, walk, site, &caller)
		       ? mx_walk_return(walk, &caller, true)
		       : MX_STEP_LOST;
}

static MxWalkStep end_unknown(MxWalk *walk)
{
	mx_frames_add(walk->frames, MX_FRAME_UNKNOWN, 0, 0, mx_walk_address(walk));
	return MX_STEP_LOST;
}

static MxWalkStep step(MxVm *vm, MxWalk *walk)
{
	if (!walk->interrupted && mx_walk_pc(walk) == vm->return_barrier)
		return step_over_frozen(vm, walk);
	if (mx_interpreter_holds(vm, mx_walk_pc(walk)))
		return mx_interpreter_step(vm, walk);

	MxCodeSite *site = mx_code_cache_find(vm, mx_walk_pc(walk));
	MxRegisters caller;

	if (!site || !(site = undo_deoptimisation(vm, walk, site)))
		return end_unknown(walk);

	bool is_method = site->blob->is_method;

	if (is_calling_interpreter(walk, site->blob))
		return pop_partial_frame(vm, walk, 0, &caller) ? mx_walk_return(walk, &caller, true)
							       : MX_STEP_LOST;
	if (!mx_site_add_frame(vm, site, walk))
		return end_unknown(walk);
	if (!(is_method ? find_method_caller(vm, walk, site, &caller)
			: find_stub_caller(vm, walk, site, &caller)))
		return MX_STEP_LOST;
	return mx_walk_return(walk, &caller, is_method);
}

/* If a word may have been the return address, a caller that was found instead is not believed. */
MxWalkStep mx_hotspot_step(MxRuntimeWalker *walker, MxWalk *walk)
{
	MxVm *vm = (MxVm *)walker;

	if (mx_freeing_is_unseen(vm))
		return end_unknown(walk);
	vm->met_lost_code = false;

	MxWalkStep result = step(vm, walk);

	return vm->met_lost_code ? MX_STEP_LOST : result;
}
