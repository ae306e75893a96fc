/* The calling convention, for code that has no CFI. */
#include "collect/arch/x86_64/registers.h"

#include <ucontext.h>

#define USER_CODE_SEGMENT 0x33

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

bool mx_arch_is_direct_call(const uint8_t *bytes, int64_t *distance)
{
	int32_t operand;

	memcpy(&operand, bytes + MX_CALL_BYTES - sizeof(operand), sizeof(operand));
	*distance = operand;
	return bytes[MX_CALL_BYTES - 1 - sizeof(operand)] == 0xe8;
}

#define STARTS_WITH(code, bytes)                                                                   \
	(mx_cursor_left(&(code)) >= sizeof(bytes) - 1 &&                                           \
	 !memcmp((code).at, bytes, sizeof(bytes) - 1))

/* mov rax, SYS_rt_sigreturn; syscall */
bool mx_arch_is_signal_return(MxCursor code)
{
	return STARTS_WITH(code, "\x48\xc7\xc0\x0f\0\0\0\x0f\x05") ||
	       STARTS_WITH(code, "\xb8\x0f\0\0\0\x0f\x05");
}

/* syscall, and then the ABI's mark of an outermost frame: xor ebp, ebp */
bool mx_arch_starts_thread(MxCursor code)
{
	code.at = memmem(code.at, mx_cursor_left(&code), "\x0f\x05", 2);
	return code.at && memmem(code.at, mx_cursor_left(&code), "\x31\xed", 2);
}

bool mx_arch_pop_signal(MxStackView *stack, const MxRegisters *frame, MxRegisters *interrupted)
{
	static const int slots[MX_REG_COUNT] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI,
						 REG_RDI, REG_RBP, REG_RSP, REG_R8,  REG_R9,
						 REG_R10, REG_R11, REG_R12, REG_R13, REG_R14,
						 REG_R15, REG_RIP };
	uint64_t saved = frame->value[MX_REG_SP] + offsetof(ucontext_t, uc_mcontext.gregs), value;

	*interrupted = (MxRegisters){ 0 };
	for (MxRegister name = 0; name < MX_REG_COUNT; name++) {
		if (!mx_stack_read(stack, saved + slots[name] * MX_WORD, &value))
			return false;
		mx_registers_set(interrupted, name, value);
	}
	return mx_stack_read(stack, saved + REG_CSGSFS * MX_WORD, &value) &&
	       (uint16_t)value == USER_CODE_SEGMENT;
}

bool mx_arch_pop_return(MxStackView *stack, const MxRegisters *callee, MxRegisters *caller)
{
	uint64_t sp = callee->value[MX_REG_SP];

	*caller = *callee;
	mx_registers_set(caller, MX_REG_SP, sp + MX_WORD);
	return mx_stack_read(stack, sp, &caller->value[MX_REG_PC]);
}

bool mx_arch_pop_frame(MxStackView *stack, uint64_t end, MxRegisters *caller)
{
	*caller = (MxRegisters){ .known = 1U << MX_REG_PC | 1U << MX_REG_FP };
	mx_registers_set(caller, MX_REG_SP, end);
	return mx_stack_read(stack, end - 2 * MX_WORD, &caller->value[MX_REG_FP]) &&
	       mx_stack_read(stack, end - MX_WORD, &caller->value[MX_REG_PC]);
}

bool mx_arch_pop_linked(MxStackView *stack, const MxRegisters *callee, MxRegisters *caller)
{
	uint64_t fp;

	return mx_registers_get(callee, MX_REG_FP, &fp) && fp % MX_WORD == 0 &&
	       fp - callee->value[MX_REG_SP] < MX_MAX_STACK_BYTES &&
	       mx_arch_pop_frame(stack, fp + 2 * MX_WORD, caller);
}
