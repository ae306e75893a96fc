#include "collect/arch/x86_64/frames.h"

/* The size of an `ff /2` instruction, given the two bytes after its opcode; 0 for another. */
static int indirect_call_size(uint8_t modrm, uint8_t sib)
{
	int mode = modrm >> 6, base = modrm & 7;
	bool has_sib = mode != 3 && base == 4;

	if ((modrm >> 3 & 7) != 2)
		return 0;
	if (mode == 2 || (mode == 0 && (has_sib ? sib & 7 : base) == 5))
		return 6 + has_sib;
	return 2 + has_sib + (mode == 1);
}

bool mx_arch_ends_in_call(const uint8_t *bytes)
{
	const uint8_t *end = bytes + MX_CALL_BYTES;

	if (end[-5] == 0xe8)
		return true;
	for (const uint8_t *at = bytes; at <= end - 2; at++)
		if (*at == 0xff && at + indirect_call_size(at[1], at + 2 < end ? at[2] : 0) == end)
			return true;
	return false;
}

bool mx_arch_pop_return(MxStack *stack, const MxRegisters *callee, MxRegisters *caller)
{
	uint64_t sp = callee->value[MX_REG_SP];

	*caller = *callee;
	mx_registers_set(caller, MX_REG_SP, sp + MX_WORD);
	return mx_stack_read(stack, sp, &caller->value[MX_REG_PC]);
}

bool mx_arch_pop_frame(MxStack *stack, uint64_t end, MxRegisters *caller)
{
	*caller = (MxRegisters){ .known = 1U << MX_REG_PC | 1U << MX_REG_FP };
	mx_registers_set(caller, MX_REG_SP, end);
	return mx_stack_read(stack, end - 2 * MX_WORD, &caller->value[MX_REG_FP]) &&
	       mx_stack_read(stack, end - MX_WORD, &caller->value[MX_REG_PC]);
}

bool mx_arch_pop_linked(MxStack *stack, const MxRegisters *callee, MxRegisters *caller)
{
	uint64_t fp;

	return mx_registers_get(callee, MX_REG_FP, &fp) && fp % MX_WORD == 0 &&
	       fp - callee->value[MX_REG_SP] < MX_MAX_STACK_BYTES &&
	       mx_arch_pop_frame(stack, fp + 2 * MX_WORD, caller);
}
