/* Measures a frame by its prologue, where the frame pointer can't tell. */
#pragma once

#include "common/base/cursor.h"

/** How far @code lowers the stack pointer before its first jump or call, at least. */
uint64_t mx_arch_prologue_depth(MxCursor code);
