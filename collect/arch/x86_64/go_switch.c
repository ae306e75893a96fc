/* Follows the stack pointer through Go's assembly. */
#include "collect/arch/x86_64/machine.h"

#include <glib.h>

#define MAX_CODE_BYTES (64 << 10)
#define C_PRESERVES                                                                                \
	(1U << MX_REG_RBX | 1U << MX_REG_R12 | 1U << MX_REG_R13 | 1U << MX_REG_R14 |               \
	 1U << MX_REG_R15)

typedef struct {
	size_t offset;
	MxGoSwitch state;
} GoPath;

static void run(const MxX86Instruction *instruction, GoPath *path)
{
	MxRegister to = mx_operand_register(&instruction->operands[0]);
	MxRegister from = mx_operand_register(&instruction->operands[1]);
	bool is_move = instruction->info.mnemonic == ZYDIS_MNEMONIC_MOV;
	MxGoSwitch *state = &path->state;

	if (is_move && to == MX_REG_SP && from == state->copy && from != MX_REG_COUNT) {
		*state = (MxGoSwitch){ .copy = MX_REG_COUNT };
	} else if (is_move && to == MX_REG_SP && (state->is_switched || state->is_aligned)) {
		state->is_switched = state->is_aligned = false;
	} else if (to == MX_REG_SP) {
		state->is_switched |= is_move;
		state->is_aligned |= instruction->info.mnemonic == ZYDIS_MNEMONIC_AND;
	} else if (is_move && from == MX_REG_SP && to != MX_REG_FP && to != MX_REG_COUNT &&
		   !state->is_switched && !state->is_aligned) {
		state->copy = to;
		state->copied_at = path->offset;
	} else if (to == state->copy &&
		   instruction->operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) {
		state->copy = MX_REG_COUNT;
	}
}

static void add_successors(const MxX86Instruction *instruction, GoPath path, GArray *paths)
{
	ZydisInstructionCategory category = instruction->info.meta.category;

	run(instruction, &path);
	path.offset += instruction->info.length;
	if ((category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR) &&
	    instruction->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		g_array_append_vals(
			paths,
			&(GoPath){ path.offset + instruction->operands[0].imm.value.s, path.state },
			1);
	if (category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_RET)
		g_array_append_val(paths, path);
}

bool mx_arch_go_switch_at(MxCursor code, size_t offset, MxGoSwitch *state)
{
	size_t size = MIN(mx_cursor_left(&code), MAX_CODE_BYTES);
	g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(GoPath));
	g_autofree bool *seen = g_new0(bool, size);
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	g_array_append_vals(paths, &(GoPath){ .state.copy = MX_REG_COUNT }, 1);
	while (paths->len) {
		GoPath path = g_array_index(paths, GoPath, paths->len - 1);
		MxX86Instruction instruction = { 0 };

		g_array_set_size(paths, paths->len - 1);
		if (path.offset >= size || seen[path.offset] ||
		    !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.at + path.offset,
							 size - path.offset, &instruction.info,
							 instruction.operands)))
			continue;
		seen[path.offset] = true;
		/* A frame is at its call for as long as the callee runs. */
		if (instruction.info.mnemonic == ZYDIS_MNEMONIC_CALL &&
		    !(C_PRESERVES >> path.state.copy & 1))
			path.state.copy = MX_REG_COUNT;
		if (offset - path.offset < instruction.info.length) {
			*state = path.state;
			return true;
		}
		add_successors(&instruction, path, paths);
	}
	return false;
}

uint32_t mx_arch_go_curg_offset(MxCursor code)
{
	/* cmp OFFSET(%rbx), %rax. The other fields that it compares have one-byte offsets. */
	static const uint8_t compare[] = { 0x48, 0x3b, 0x83 };
	const uint8_t *found = memmem(code.at, mx_cursor_left(&code), compare, sizeof(compare));
	uint32_t offset;

	if (!found)
		return 0;
	code.at = found + sizeof(compare);
	return mx_cursor_copy(&code, &offset, sizeof(offset)) ? offset : 0;
}
