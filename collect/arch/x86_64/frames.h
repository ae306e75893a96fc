/* The calling convention, for code that has no CFI. */
#pragma once

#include "collect/walk/walk.h"
#include "common/base/cursor.h"

/** The most bytes that a call instruction takes, without prefixes. */
#define MX_CALL_BYTES 7

/** Whether the MX_CALL_BYTES @bytes before some address end in a call instruction. */
bool mx_arch_ends_in_call(const uint8_t *bytes);

/** For such bytes: whether the call is direct, and then its @distance from their end. */
bool mx_arch_is_direct_call(const uint8_t *bytes, int64_t *distance);

#define MX_SIGNAL_RETURN_BYTES 9

/** Whether @code is what a signal handler returns to. */
bool mx_arch_is_signal_return(MxCursor code);

/** How much code before a return address mx_arch_starts_thread() needs. */
#define MX_THREAD_START_BYTES 32

/** Whether @code is that of a new thread, from its system call to its first call of a function. */
bool mx_arch_starts_thread(MxCursor code);

/** Makes @interrupted the registers that the kernel has saved at the stack pointer of @frame. */
bool mx_arch_pop_signal(MxStack *stack, const MxRegisters *frame, MxRegisters *interrupted);

/** Makes @caller the caller of a frame that holds only its return address. */
bool mx_arch_pop_return(MxStack *stack, const MxRegisters *callee, MxRegisters *caller);

/** Makes @caller the caller of a frame that ends at @end in a saved fp and a return address. */
bool mx_arch_pop_frame(MxStack *stack, uint64_t end, MxRegisters *caller);

/** Makes @caller the caller of a frame that its frame pointer links. */
bool mx_arch_pop_linked(MxStack *stack, const MxRegisters *callee, MxRegisters *caller);
