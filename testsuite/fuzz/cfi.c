/* The input is the operations of a CFI expression, and also the stack that they read. */
#include "collect/walk/unwind/expression.h"
#include "testsuite/fuzz/target.h"

#define MAX_OPERATIONS 64

static void run(G_GNUC_UNUSED void *state, MxCursor input)
{
	MxSnapshot snapshot = { .stack = input.at, .stack_size = mx_cursor_left(&input) };
	MxMemory memory = mx_memory_of_process(0);
	Dwarf_Op ops[MAX_OPERATIONS] = { 0 };
	size_t count = 0;
	MxStackView stack;
	uint64_t result;

	memory.gone = true;
	for (MxRegister number = MX_REG_FP; number < MX_REG_COUNT; number++)
		mx_registers_set(&snapshot.registers, number, number);
	for (Dwarf_Op *op = ops; count < MAX_OPERATIONS && mx_cursor_left(&input); op++, count++) {
		op->atom = mx_fuzz_byte(&input);
		mx_cursor_varint(&input, &op->number);
		mx_cursor_varint(&input, &op->number2);
	}
	stack = mx_snapshot_stack(&snapshot, &memory);
	mx_expression_evaluate(ops, count,
			       &(MxWalk){ .registers = snapshot.registers, .stack = &stack }, 0,
			       &result);
}

const MxFuzzTarget mx_fuzz_cfi = { "cfi", NULL, run };
