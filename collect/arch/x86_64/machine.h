/*
 * What instructions do to the registers and the stack. Values are a sample's numbers, or
 * else symbols, which give a result that holds for every sample.
 */
#pragma once

#include <Zydis/Zydis.h>

#include "collect/arch/x86_64/registers.h"

#define MX_MAX_SYMBOLS (1 << 13)
#define MX_SYMBOL_SHIFT 49

typedef struct {
	MxMemory *memory;
	uint64_t start;
	size_t size;
	uint8_t bytes[256];
} MxCodeWindow;

typedef struct {
	ZydisDecodedInstruction info;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} MxX86Instruction;

/** A symbol is a number far from all addresses, so that adding to it needs no other arithmetic. */
static inline uint64_t mx_symbol(unsigned index)
{
	return (uint64_t)(index + 1) << MX_SYMBOL_SHIFT;
}

/** Of the symbol that @value is near; negative for a plain number. */
static inline int mx_symbol_index(uint64_t value)
{
	return (int)((int64_t)(value + mx_symbol(0) / 2) >> MX_SYMBOL_SHIFT) - 1;
}

static inline bool mx_instruction_is_direct(const MxX86Instruction *jump)
{
	return jump->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
}

/** The general register that @operand is or is part of, or MX_REG_COUNT. */
MxRegister mx_operand_register(const ZydisDecodedOperand *operand);

/** Decodes the instruction at the pc, and moves that past it. False if no run gets past it. */
bool mx_machine_fetch(MxEmulation *emulation, MxCodeWindow *window, MxX86Instruction *instruction);

/** Runs one that has been fetched, and is no jump or return. A call changes no register. */
void mx_machine_execute(MxEmulation *emulation, const MxX86Instruction *instruction);

/** Pops the pc. */
void mx_machine_return(MxEmulation *emulation);

/** Where the @jump that has been fetched leads, if that is known. */
bool mx_machine_target(const MxEmulation *emulation, const MxX86Instruction *jump,
		       uint64_t *target);
