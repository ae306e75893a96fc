/* Copies the stack of a thread that is not running. */
#pragma once

#include "collect/event/event.h"

/** Where a thread's stack ends. Starts as zeros. */
typedef struct {
	bool known;
	uint64_t thread_pointer; /* 0 if its C library does not tell */
	uint64_t stack_start;    /* of its process's first thread */
} MxStackBounds;

/** Fills @bounds, unless they are known. */
void mx_stack_bounds_find(MxStackBounds *bounds, pid_t pid, pid_t tid);

/** Room for a stack, which grows as needed. Starts as zeros. */
typedef struct {
	uint8_t *bytes;
	size_t size;
} MxStackCopy;

void mx_stack_copy_clear(MxStackCopy *copy);

/**
 * Gives @snapshot its stack, in @copy, if it has a stack pointer. Unless the stack @is_deep, less
 * is copied, since one that the program has made itself has no known end.
 */
void mx_copy_stack(MxSnapshot *snapshot, pid_t pid, pid_t tid, uint64_t stack_start, bool is_deep,
		   MxStackCopy *copy);

/**
 * As mx_copy_stack(). Given where the thread's m has its goroutine, @snapshot gets both that one's
 * stack and the system stack. False, with nothing done, if the thread is on no stack of Go's.
 */
bool mx_copy_go_stacks(MxSnapshot *snapshot, pid_t tid, uint64_t curg_address, bool is_deep,
		       MxStackCopy *copy);
