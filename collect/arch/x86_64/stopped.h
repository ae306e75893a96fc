/* The registers of a thread that ptrace has stopped, and the system call that it was leaving. */
#pragma once

#include <sys/user.h>

#include "collect/capture/event.h"

typedef struct user_regs_struct MxStopped;

/** Sets the registers and the thread pointer of @snapshot. A 32-bit program has none. */
void mx_stopped_describe(const MxStopped *stopped, MxSnapshot *snapshot);

/**
 * If the call failed with EINTR, has the kernel repeat it unless a signal handler runs first.
 * Returns whether it changed @stopped.
 */
bool mx_stopped_undo_interruption(MxStopped *stopped);

bool mx_stopped_is_in_call(const MxStopped *stopped);
