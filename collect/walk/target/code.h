/* What the instructions of mapped code say about an address. */
#pragma once

#include "collect/walk/target/target.h"

/** The bytes of @mapping's file from @address on; none if it has no image. */
MxCursor mx_code_at(const MxMapping *mapping, uint64_t address);

/** Whether @address follows a call instruction. */
bool mx_code_is_return(MxTarget *target, uint64_t address);

/** Whether a frame can return to @address: after a call, into a runtime, or from a signal. */
bool mx_code_can_be_returned_to(MxTarget *target, uint64_t address);
