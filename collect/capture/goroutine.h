/* Copies the stacks of a thread of Go that is not running. */
#pragma once

#include "collect/capture/copy.h"

/**
 * As mx_copy_stack() for a deep stack, given where the thread's m has its goroutine. On the system
 * stack, @snapshot also gets the goroutine's. False, with nothing done, if it is on neither.
 */
bool mx_copy_go_stacks(MxSnapshot *snapshot, pid_t tid, uint64_t curg_address, MxStackCopy *copy);
