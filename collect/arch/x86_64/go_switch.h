/* What the assembly of Go's runtime does to the stack pointer, beyond what its tables say. */
#pragma once

#include "collect/arch/x86_64/registers.h"
#include "common/base/cursor.h"

/** Go code keeps its goroutine, the g, in this register, and its calls of the vDSO keep the m. */
#define MX_REG_GO_G MX_REG_R14
#define MX_REG_GO_M MX_REG_RBX
#define MX_REG_GO_VFORK_RETURN MX_REG_R12

typedef struct {
	MxRegister copy;    /* holds an earlier stack pointer; or MX_REG_COUNT */
	uint32_t copied_at; /* where in the code it was taken */
	bool is_aligned;    /* the stack pointer has been rounded down */
	bool is_switched;   /* it has been loaded with another stack's */
} MxGoSwitch;

/** Follows a function's @code from its start to the instruction that holds @offset. */
bool mx_arch_go_switch_at(MxCursor code, size_t offset, MxGoSwitch *state);

/** The offset of curg in an m, as the @code of runtime.systemstack has it; or 0. */
uint32_t mx_arch_go_curg_offset(MxCursor code);
