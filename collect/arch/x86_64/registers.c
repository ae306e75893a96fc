#include "collect/arch/x86_64/registers.h"

#include <asm/perf_regs.h>

/* In perf's order, which is that of the values in a sample. */
static const struct {
	int perf;
	MxRegister own;
} sampled[MX_REG_COUNT] = {
	{ PERF_REG_X86_AX, MX_REG_RAX },  { PERF_REG_X86_BX, MX_REG_RBX },
	{ PERF_REG_X86_CX, MX_REG_RCX },  { PERF_REG_X86_DX, MX_REG_RDX },
	{ PERF_REG_X86_SI, MX_REG_RSI },  { PERF_REG_X86_DI, MX_REG_RDI },
	{ PERF_REG_X86_BP, MX_REG_FP },   { PERF_REG_X86_SP, MX_REG_SP },
	{ PERF_REG_X86_IP, MX_REG_PC },   { PERF_REG_X86_R8, MX_REG_R8 },
	{ PERF_REG_X86_R9, MX_REG_R9 },   { PERF_REG_X86_R10, MX_REG_R10 },
	{ PERF_REG_X86_R11, MX_REG_R11 }, { PERF_REG_X86_R12, MX_REG_R12 },
	{ PERF_REG_X86_R13, MX_REG_R13 }, { PERF_REG_X86_R14, MX_REG_R14 },
	{ PERF_REG_X86_R15, MX_REG_R15 },
};

uint64_t mx_registers_perf_mask(void)
{
	uint64_t mask = 0;

	for (int i = 0; i < MX_REG_COUNT; i++)
		mask |= UINT64_C(1) << sampled[i].perf;
	return mask;
}

void mx_registers_from_perf(MxRegisters *registers, const uint64_t *values)
{
	for (int i = 0; i < MX_REG_COUNT; i++)
		mx_registers_set(registers, sampled[i].own, values[i]);
}
