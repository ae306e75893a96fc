/* Copies the stacks of a thread of Go that is not running. */
#pragma once

#include "collect/capture/stack/copy.h"

/**
 * As mx_copy_stack(). Given where the thread's m has its goroutine, @snapshot gets both that one's
 * stack and the system stack. False, with nothing done, if the thread is on no stack of Go's.
 */
bool mx_copy_go_stacks(MxSnapshot *snapshot, pid_t tid, uint64_t curg_address, bool is_deep,
		       MxStackCopy *copy);
