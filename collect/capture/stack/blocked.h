/* Takes a snapshot of a thread that is blocked, from /proc, without waking it. */
#pragma once

#include "collect/capture/stack/copy.h"

typedef struct {
	MxSnapshot snapshot; /* of its registers, only the pc and the stack pointer are known */
	long call;           /* the system call that it is in, or -1 */
	uint64_t arguments[2];
	bool is_stopped; /* by a signal or a debugger */
	MxStackCopy stack;
} MxBlocked;

typedef enum {
	MX_BLOCKED_READ,
	MX_BLOCKED_RUNNING,
	MX_BLOCKED_GONE,
	MX_BLOCKED_DENIED,
} MxBlockedResult;

/** The caller must find out whether the thread ran meanwhile. */
MxBlockedResult mx_blocked_read(MxBlocked *blocked, pid_t pid, pid_t tid, MxStackBounds *bounds,
				bool is_deep);
