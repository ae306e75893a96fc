/* The calling convention, for code that has no CFI. */
#pragma once

#include "collect/walk/walk.h"

/** The most bytes that a call instruction takes, without prefixes. */
#define MX_CALL_BYTES 7

/** Whether the MX_CALL_BYTES @bytes before some address end in a call instruction. */
bool mx_arch_ends_in_call(const uint8_t *bytes);

/** Makes @caller the caller of a frame that holds only its return address. */
bool mx_arch_pop_return(MxStack *stack, const MxRegisters *callee, MxRegisters *caller);

/** Makes @caller the caller of a frame that ends at @end in a saved fp and a return address. */
bool mx_arch_pop_frame(MxStack *stack, uint64_t end, MxRegisters *caller);

/** Makes @caller the caller of a frame that its frame pointer links. */
bool mx_arch_pop_linked(MxStack *stack, const MxRegisters *callee, MxRegisters *caller);
