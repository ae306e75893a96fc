#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In DWARF's numbering. */
typedef enum {
	MX_REG_RAX,
	MX_REG_RDX,
	MX_REG_RCX,
	MX_REG_RBX,
	MX_REG_RSI,
	MX_REG_RDI,
	MX_REG_FP,
	MX_REG_SP,
	MX_REG_R8,
	MX_REG_R9,
	MX_REG_R10,
	MX_REG_R11,
	MX_REG_R12,
	MX_REG_R13,
	MX_REG_R14,
	MX_REG_R15,
	MX_REG_PC,
	MX_REG_COUNT,
} MxRegister;

#define MX_WORD UINT64_C(8)
#define MX_CALL_ALIGNMENT 16
#define MX_RED_ZONE_BYTES 128
#define MX_PAGE_BYTES 4096

typedef struct {
	uint64_t value[MX_REG_COUNT];
	uint32_t known; /* a bit for each register */
} MxRegisters;

static inline bool mx_registers_get(const MxRegisters *registers, uint64_t number, uint64_t *value)
{
	if (number >= MX_REG_COUNT || !(registers->known >> number & 1))
		return false;
	*value = registers->value[number];
	return true;
}

static inline void mx_registers_set(MxRegisters *registers, MxRegister number, uint64_t value)
{
	registers->value[number] = value;
	registers->known |= 1U << number;
}

static inline void mx_registers_forget(MxRegisters *registers, MxRegister number)
{
	registers->value[number] = 0;
	registers->known &= ~(1U << number);
}

/** The registers to ask perf for, as sample_regs_user. */
uint64_t mx_registers_perf_mask(void);

/** Fills @registers from the MX_REG_COUNT @values that perf gives for that mask. */
void mx_registers_from_perf(MxRegisters *registers, const uint64_t *values);
