/* Walks the frames of Go code, whose sizes are in the program's own table. */
#pragma once

#include "collect/walk/unwind/walk.h"
#include "common/elf/pclntab.h"

typedef struct {
	enum {
		MX_GO_CALLED,      /* by the function that its return address is in */
		MX_GO_INJECTED,    /* by the runtime, as if the instruction there had called it */
		MX_GO_ROOT,        /* it begins its stack */
		MX_GO_IN_VDSO,     /* like the first, but it may have left a goroutine's stack */
		MX_GO_IN_C,        /* it has left that, and only the goroutine says where */
		MX_GO_CALLED_BACK, /* by C, whose system stack it has left for the goroutine's */
		MX_GO_IN_VFORK, /* it has popped its return address, which the child would spoil */
		MX_GO_UNREACHABLE, /* its return address can't be found */
	} kind;
	MxRegister base;      /* the return address is at this register */
	uint32_t depth;       /* plus this */
	uint32_t curg_offset; /* of an m, for the kinds that change stacks */
} MxGoRule;

/** Finds the rule for the instruction at @address, if that is Go's. */
bool mx_go_rule_at(const MxGoTable *table, uint64_t address, MxGoRule *rule);

/** Moves @walk to the caller. */
MxWalkStep mx_go_rule_apply(const MxGoRule *rule, MxWalk *walk);
