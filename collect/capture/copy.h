/* Copies the stack of a thread that is not running. */
#pragma once

#include "collect/capture/event.h"

typedef struct {
	uint8_t bytes[256 << 10];
} MxStackCopy;

/** Gives @snapshot its stack, in @copy. @stack_start is that of its process's first thread. */
void mx_copy_stack(MxSnapshot *snapshot, pid_t tid, uint64_t stack_start, MxStackCopy *copy);
