/* The registers that have no role in arch.h, in DWARF's numbering. */
#pragma once

#include "collect/arch/arch.h"

enum {
	MX_REG_RAX,
	MX_REG_RDX,
	MX_REG_RCX,
	MX_REG_RBX,
	MX_REG_RSI,
	MX_REG_RDI,
	MX_REG_R8 = MX_REG_SP + 1,
	MX_REG_R9,
	MX_REG_R10,
	MX_REG_R11,
	MX_REG_R12,
	MX_REG_R13,
	MX_REG_R14,
	MX_REG_R15,
};
