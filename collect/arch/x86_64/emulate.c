/* Follows one path through generated code, with a sample's values. */
#include "collect/arch/x86_64/machine.h"

#define MAX_STEPS 512

typedef struct {
	uint64_t pcs[32];
	size_t count;
} Branches;
#define LEAF_PATIENCE 48

/* The first time by, a conditional jump falls through. Back at it, a loop is left by taking it. */
static bool takes_branch(Branches *seen, uint64_t pc)
{
	for (size_t i = 0; i < seen->count; i++) {
		if (seen->pcs[i] == pc) {
			seen->pcs[i] = seen->pcs[--seen->count];
			return true;
		}
	}
	if (seen->count < G_N_ELEMENTS(seen->pcs))
		seen->pcs[seen->count++] = pc;
	return false;
}

static bool jumps(const MxX86Instruction *instruction, Branches *seen, uint64_t pc, bool is_zero)
{
	if (is_zero && instruction->info.mnemonic == ZYDIS_MNEMONIC_JZ)
		return true;
	return instruction->info.mnemonic == ZYDIS_MNEMONIC_JMP ||
	       (instruction->info.meta.category == ZYDIS_CATEGORY_COND_BR &&
		takes_branch(seen, pc));
}

/* Returns whether it stays on @bounds. */
static bool follow_jump(MxEmulation *emulation, const MxEmulationBounds *bounds,
			const MxX86Instruction *jump)
{
	uint64_t target;

	if (mx_machine_target(emulation, jump, &target))
		mx_registers_set(&emulation->registers, MX_REG_PC, target);
	else
		mx_registers_forget(&emulation->registers, MX_REG_PC);
	return mx_instruction_is_direct(jump) && bounds->start <= target && target < bounds->end;
}

MxEmulationEnd mx_emulate(MxStackView *stack, const MxRegisters *start,
			  const MxEmulationBounds *bounds, MxEmulation *result)
{
	MxCodeWindow window = { .memory = stack->memory };
	Branches seen = { .count = 0 };
	MxX86Instruction instruction;
	const uint64_t *registers = result->registers.value;
	uint64_t sp;

	result->registers = *start;
	result->stack = stack;
	result->symbols = NULL;
	result->store_count = 0;
	result->highest_sp = start->value[MX_REG_SP];
	result->passed_call = false;
	for (unsigned i = 0, idle = 0; i < MAX_STEPS && idle++ < bounds->patience &&
				       mx_registers_get(&result->registers, MX_REG_SP, &sp);
	     i++) {
		if (registers[MX_REG_PC] == bounds->goal)
			return MX_EMULATION_AT_GOAL;
		if (!mx_machine_fetch(result, &window, &instruction) ||
		    (bounds->stops_at_leave && instruction.info.mnemonic == ZYDIS_MNEMONIC_LEAVE))
			break;
		if (instruction.info.mnemonic == ZYDIS_MNEMONIC_RET)
			return MX_EMULATION_AT_RETURN;
		if (!jumps(&instruction, &seen, registers[MX_REG_PC],
			   bounds->expects_no_exception &&
				   (result->passed_call || bounds->is_after_call)))
			mx_machine_execute(result, &instruction);
		else if (!follow_jump(result, bounds, &instruction))
			return MX_EMULATION_JUMPED;
		if (registers[MX_REG_SP] != sp)
			idle = 0;
		result->highest_sp = MAX(result->highest_sp, registers[MX_REG_SP]);
	}
	return MX_EMULATION_STUCK;
}

bool mx_emulation_return(const MxEmulation *emulation, MxRegisters *caller)
{
	uint64_t sp = emulation->registers.value[MX_REG_SP], pc;

	if (!mx_emulation_read(emulation, sp, &pc))
		return false;
	*caller = emulation->registers;
	mx_registers_set(caller, MX_REG_PC, pc);
	mx_registers_set(caller, MX_REG_SP, sp + MX_WORD);
	return true;
}

/* Code without a description may have used any other register. */
static bool return_from(MxEmulation *emulation, uint64_t slot, uint64_t fp, MxRegisters *caller)
{
	emulation->registers = (MxRegisters){ 0 };
	mx_registers_set(&emulation->registers, MX_REG_SP, slot);
	mx_registers_set(&emulation->registers, MX_REG_FP, fp);
	return mx_emulation_return(emulation, caller);
}

bool mx_arch_pop_leaf(MxStackView *stack, const MxRegisters *callee, MxRegisters *caller)
{
	MxEmulation emulation;
	MxEmulationEnd end = mx_emulate(
		stack, callee, &(MxEmulationBounds){ .end = UINT64_MAX, .patience = LEAF_PATIENCE },
		&emulation);
	uint64_t old_fp = callee->value[MX_REG_FP], fp, sp, saved;

	if (!mx_registers_get(&emulation.registers, MX_REG_FP, &fp) ||
	    !mx_registers_get(&emulation.registers, MX_REG_SP, &sp))
		return false;
	/* It has made a frame. */
	if (fp < old_fp && fp >= sp)
		return mx_emulation_read(&emulation, fp, &saved) && saved == old_fp &&
		       return_from(&emulation, fp + MX_WORD, saved, caller);
	/* After a call, a jump that leaves the frame standing is one within the function. */
	if (end == MX_EMULATION_STUCK ||
	    (end == MX_EMULATION_JUMPED && fp == old_fp && emulation.passed_call))
		return false;
	return return_from(&emulation, sp, fp, caller);
}
