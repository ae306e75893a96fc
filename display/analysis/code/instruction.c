#include "display/analysis/code/instruction.h"

#include <Zydis/Zydis.h>

#define MNEMONIC_WIDTH 6

static ZydisDecoder new_decoder(void)
{
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	return decoder;
}

void mx_instructions_divide(MxCursor code, uint64_t origin, GArray *starts)
{
	ZydisDecoder decoder = new_decoder();
	ZydisDecodedInstruction decoded;

	while (mx_cursor_left(&code)) {
		ZyanStatus status = ZydisDecoderDecodeInstruction(&decoder, NULL, code.at,
								  mx_cursor_left(&code), &decoded);
		size_t length = ZYAN_SUCCESS(status) ? decoded.length : 1;

		g_array_append_val(starts, origin);
		origin += length;
		code.at += length;
	}
}

static ZydisFormatter new_formatter(void)
{
	static const ZydisFormatterProperty paddings[] = {
		ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
		ZYDIS_FORMATTER_PROP_DISP_PADDING,
		ZYDIS_FORMATTER_PROP_IMM_PADDING,
	};
	ZydisFormatter formatter;

	ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_ATT);
	ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
	ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL,
				  ZYAN_TRUE);
	for (size_t i = 0; i < G_N_ELEMENTS(paddings); i++)
		ZydisFormatterSetProperty(&formatter, paddings[i], ZYDIS_PADDING_DISABLED);
	return formatter;
}

/* Zydis leaves out the star that sets an indirect branch off from a direct one. */
static void spell(MxDisassembled *instruction, const ZydisDecodedInstruction *decoded,
		  const ZydisDecodedOperand *operands, bool is_branch)
{
	ZydisFormatter formatter = new_formatter();
	char text[128] = "";

	ZydisFormatterFormatInstruction(&formatter, decoded, operands,
					decoded->operand_count_visible, text, sizeof(text),
					ZYDIS_RUNTIME_ADDRESS_NONE, NULL);

	char *space = is_branch ? strrchr(text, ' ') : strchr(text, ' ');
	const char *rest = space ? space + 1 : "";

	if (space)
		*space = 0;
	if (instruction->target_kind == MX_TARGET_DIRECT)
		rest = "";
	g_snprintf(instruction->text, sizeof(instruction->text), "%-*s%s%s%s",
		   space ? MNEMONIC_WIDTH : 0, text, space ? " " : "",
		   is_branch && *rest && *rest != '*' ? "*" : "", rest);
}

MxDisassembled mx_instruction_read(MxCursor *code, uint64_t address)
{
	ZydisDecoder decoder = new_decoder();
	ZydisDecodedInstruction decoded;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	MxDisassembled instruction = { .target_kind = MX_TARGET_NONE };

	if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, code->at, mx_cursor_left(code), &decoded,
					       operands))) {
		g_snprintf(instruction.text, sizeof(instruction.text), ".byte  0x%02x",
			   *code->at++);
		return instruction;
	}
	bool is_branch = decoded.operand_count_visible == 1 &&
			 decoded.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE &&
			 decoded.mnemonic != ZYDIS_MNEMONIC_RET;

	code->at += decoded.length;
	if (is_branch && ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded, operands, address,
							       &instruction.target)))
		instruction.target_kind = operands->type == ZYDIS_OPERAND_TYPE_IMMEDIATE
						  ? MX_TARGET_DIRECT
						  : MX_TARGET_SLOT;
	spell(&instruction, &decoded, operands, is_branch);
	return instruction;
}

bool mx_instructions_call_by_cache(MxCursor code)
{
	enum {
		REX_W = 0x48,
		MOV_TO_RAX = 0xb8,
		MOV_BYTES = 10,
		CALL = 0xe8
	};

	return mx_cursor_left(&code) > MOV_BYTES && code.at[0] == REX_W &&
	       code.at[1] == MOV_TO_RAX && code.at[MOV_BYTES] == CALL;
}
