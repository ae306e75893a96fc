/* Finds a frame whose frame pointer is not known, as that of a blocked thread is not. */
#pragma once

#include "common/base/cursor.h"

/**
 * How far the prologue that goes on in @code, after it has pushed the frame pointer, then lowers
 * the stack pointer at least.
 */
uint64_t mx_arch_prologue_depth(MxCursor code);
