/* Finds the caller of generated code that was stopped anywhere. */
#include "collect/arch/arch.h"

#define PATIENCE 48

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
		stack, callee, &(MxEmulationBounds){ .end = UINT64_MAX, .patience = PATIENCE },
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
