#include "collect/arch/arch.h"

static bool recover(const MxOrigin *origin, MxStackView *stack, const MxRegisters *callee,
		    uint64_t cfa, uint64_t *value)
{
	*value = cfa;
	if (!origin->is_known ||
	    (origin->base != MX_REG_COUNT && !mx_registers_get(callee, origin->base, value)) ||
	    (origin->is_loaded && !mx_stack_read(stack, *value + origin->slot, value)))
		return false;
	*value += origin->offset;
	return true;
}

bool mx_frame_rule_apply(const MxFrameRule *rule, MxStackView *stack, const MxRegisters *callee,
			 MxRegisters *caller)
{
	/* The others may have been loaded from anywhere, which is no sign of a deep stack. */
	MxStackView other = *stack;
	uint64_t cfa, value;

	*caller = (MxRegisters){ 0 };
	if (!recover(&rule->origins[MX_REG_SP], stack, callee, 0, &cfa) ||
	    cfa - callee->value[MX_REG_SP] > MX_MAX_STACK_BYTES)
		return false;
	for (MxRegister name = 0; name < MX_REG_COUNT; name++)
		if (recover(&rule->origins[name], name == MX_REG_PC ? stack : &other, callee, cfa,
			    &value))
			mx_registers_set(caller, name, value);
	return mx_registers_get(caller, MX_REG_PC, &value);
}
