#include "collect/walk/unwind/expression.h"

#include <dwarf.h>

#define MAX_VALUES 16

/* Operations that take nothing from the value stack. */
static bool load(const Dwarf_Op *op, const MxWalk *walk, uint64_t cfa, uint64_t *value)
{
	uint64_t number = op->number, offset = 0;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		*value = op->atom - DW_OP_lit0;
		return true;
	case DW_OP_const1u ... DW_OP_consts:
		*value = op->number;
		return true;
	case DW_OP_call_frame_cfa:
		*value = cfa;
		return true;
	case DW_OP_breg0 ... DW_OP_breg31:
		number = op->atom - DW_OP_breg0;
		offset = op->number;
		break;
	case DW_OP_bregx:
		offset = op->number2;
		break;
	default:
		return false;
	}
	if (!mx_registers_get(&walk->registers, number, value))
		return false;
	*value += offset;
	return true;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
	switch (atom) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_shl:
		*left <<= right & 63;
		return true;
	case DW_OP_ge:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	case DW_OP_drop:
		return true;
	default:
		return false;
	}
}

bool mx_expression_evaluate(const Dwarf_Op *ops, size_t count, const MxWalk *walk, uint64_t cfa,
			    uint64_t *result)
{
	uint64_t values[MAX_VALUES];
	size_t depth = 0;

	for (const Dwarf_Op *op = ops; op < ops + count; op++) {
		if (depth < MAX_VALUES && load(op, walk, cfa, &values[depth])) {
			depth++;
		} else if (depth && op->atom == DW_OP_plus_uconst) {
			values[depth - 1] += op->number;
		} else if (depth && op->atom == DW_OP_deref) {
			if (!mx_stack_read(walk->stack, values[depth - 1], &values[depth - 1]))
				return false;
		} else if (depth >= 2 && combine(op->atom, &values[depth - 2], values[depth - 1])) {
			depth--;
		} else {
			return false;
		}
	}
	if (depth)
		*result = values[depth - 1];
	return depth;
}
