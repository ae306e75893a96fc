/* Rules for code that has no CFI, worked out once for each address. */
#pragma once

#include "collect/walk/target/target.h"

typedef enum {
	MX_CALLER_UNKNOWN, /* the instructions tell nothing */
	MX_CALLER_AS_DESCRIBED,
	MX_CALLER_FOUND,
	MX_CALLER_REJECTED, /* where they say that the return address is, there is none */
} MxInferredCaller;

/**
 * Finds the @caller of the frame that @walk is at, which is in @mapping. One that is
 * found has made a call that can lead there. @described_sp is its stack pointer by the CFI, or 0.
 */
MxInferredCaller mx_inferred_caller(MxTarget *target, const MxWalk *walk, const MxMapping *mapping,
				    uint64_t described_sp, MxRegisters *caller);

/** Whether @caller can be that of the code that @walk is at. */
bool mx_inferred_can_call(MxTarget *target, const MxWalk *walk, const MxRegisters *caller);
