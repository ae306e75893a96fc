#include "collect/walk/quirks.h"

#include "collect/walk/target/code.h"
#include "collect/walk/target/inferred.h"

#define MAX_MOVE_BYTES (16 << 10)

void mx_libgcc_undo_raising(MxTarget *target, MxWalk *walk, const MxWalk *callee)
{
	uint64_t cfa = mx_walk_sp(walk), pc = mx_walk_pc(walk), original = pc, word, next, source;
	const MxStackPart *stack = &walk->stack->top;
	bool was_copied = false;

	for (uint64_t at = mx_walk_sp(callee);
	     at + MX_WORD < cfa && mx_stack_part_read(stack, at, &word) &&
	     mx_stack_part_read(stack, at + MX_WORD, &next);
	     at += MX_WORD) {
		if (word == cfa && next != mx_walk_pc(callee) && mx_code_is_return(target, next))
			original = next;
		if (word > cfa)
			was_copied |= (mx_stack_part_read(stack, word, &source) && source == pc) ||
				      (mx_stack_part_read(stack, word - MX_WORD, &source) &&
				       source == next && mx_space_find(target->space, next));
	}
	if (!was_copied || original == pc)
		return;
	walk->registers = (MxRegisters){ 0 };
	mx_registers_set(&walk->registers, MX_REG_SP, cfa);
	mx_registers_set(&walk->registers, MX_REG_PC, original);
}

MxWalkStep mx_openssl_step_without_red_zone(MxTarget *target, MxWalk *walk, const MxWalk *callee,
					    const MxCfiRule *rule)
{
	uint64_t sp = mx_walk_sp(callee), word;

	for (uint64_t at = sp;
	     at - sp < MX_MIN_PAGE_BYTES && mx_stack_part_read(&callee->stack->top, at, &word);
	     at += MX_WORD) {
		MxStackView stack = *callee->stack;
		MxWalk tried = *callee, caller = *callee;

		if (word - at > MAX_MOVE_BYTES || (word + MX_CALL_PUSH_BYTES) % MX_CALL_ALIGNMENT)
			continue;
		stack.stand_in = word;
		tried.stack = caller.stack = &stack;
		if (mx_cfi_apply(rule, &tried, &caller) == MX_STEP_CALLER &&
		    mx_inferred_can_call(target, callee, &caller.registers))
			return mx_walk_return(walk, &caller.registers, false);
	}
	return MX_STEP_LOST;
}
