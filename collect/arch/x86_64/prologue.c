/* Measures a frame by its prologue, where the frame pointer can't tell. */
#include "collect/arch/arch.h"

#include <Zydis/Zydis.h>

uint64_t mx_arch_prologue_depth(MxCursor code)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction instruction;
	ZydisDecoder decoder;
	uint64_t depth = 0;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	while (ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.at, mx_cursor_left(&code),
						   &instruction, operands)) &&
	       instruction.meta.branch_type == ZYDIS_BRANCH_TYPE_NONE) {
		bool by_constant = operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
				   operands[0].reg.value == ZYDIS_REGISTER_RSP &&
				   operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;

		if (instruction.mnemonic == ZYDIS_MNEMONIC_PUSH)
			depth += MX_WORD;
		if (by_constant && instruction.mnemonic == ZYDIS_MNEMONIC_SUB)
			depth += operands[1].imm.value.s;
		if (by_constant && instruction.mnemonic == ZYDIS_MNEMONIC_ADD &&
		    operands[1].imm.value.s < 0)
			depth -= operands[1].imm.value.s;
		code.at += instruction.length;
	}
	return depth;
}
