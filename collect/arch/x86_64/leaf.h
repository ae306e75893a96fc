/*
 * Finds the caller of code without CFI that was stopped anywhere. Its frame pointer is still or
 * again the caller's in a prologue, an epilogue or a stub, so following that alone would skip a
 * frame.
 */
#pragma once

#include "collect/walk/walk.h"

/** False if the next instructions don't tell, as in the body of a function with a frame. */
bool mx_arch_pop_leaf(const MxWalk *walk, MxRegisters *caller);
