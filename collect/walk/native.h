/* Walks code that a compiler made ahead of time: by CFI, or failing that by frame pointers. */
#pragma once

#include "collect/walk/target.h"
#include "collect/walk/walk.h"

MxStep mx_native_step(MxTarget *target, MxWalk *walk);

/** Whether @address is in executable memory and follows a call instruction. */
bool mx_native_is_return(MxTarget *target, uint64_t address);
