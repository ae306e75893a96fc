/*
 * Runs the next few instructions of generated code on paper, to see what they do to the stack.
 * That finds the caller from the middle of a prologue, an epilogue or a stub, whatever the JVM's
 * version makes them look like.
 */
#pragma once

#include "collect/arch/x86_64/machine.h"
#include "collect/walk/walk.h"

typedef struct {
	uint64_t start, end; /* a jump elsewhere ends the run */
	uint64_t goal;       /* so does getting here, unless it is 0 */
	unsigned patience; /* and so do this many instructions that leave the stack pointer alone */

	bool stops_at_leave;
	bool expects_no_exception; /* so after a call, the test for one gives zero */
} MxCourse;

typedef enum {
	MX_EMULATION_STUCK,
	MX_EMULATION_AT_GOAL,
	MX_EMULATION_AT_RETURN, /* the return address is on top of the stack */
	MX_EMULATION_JUMPED,    /* to the pc, if that is known */
} MxEmulationEnd;

/** Runs from where @walk is. Conditions are not evaluated: every path treats the stack alike. */
MxEmulationEnd mx_emulate(const MxWalk *walk, const MxCourse *course, MxEmulation *result);

/** Makes @caller of the return address that is on top of the stack where @emulation ended. */
bool mx_emulation_return(const MxEmulation *emulation, MxRegisters *caller);
