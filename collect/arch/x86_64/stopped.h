/* The registers of a thread that ptrace has stopped, and the system call that it was leaving. */
#pragma once

#include <sys/user.h>

#include "collect/capture/event.h"

typedef struct user_regs_struct MxStopped;

/** Sets the registers and the thread pointer of @snapshot. A 32-bit program has none. */
void mx_stopped_describe(const MxStopped *stopped, MxSnapshot *snapshot);

/** Whether it comes from a call whose purpose is to wait. */
bool mx_stopped_after_wait(const MxStopped *stopped);

bool mx_stopped_after_exec(const MxStopped *stopped);

/**
 * If the call failed with EINTR, has the kernel repeat it unless a signal handler runs first.
 * Returns whether it changed @stopped.
 */
bool mx_stopped_undo_interruption(MxStopped *stopped);

typedef enum {
	MX_TRANSFER_WHOLE, /* or the call is none of these */
	MX_TRANSFER_SHORT_WRITE,
	MX_TRANSFER_SHORT_READ,
	MX_TRANSFER_SHORT_RANDOM,
} MxTransfer;

/** Whether the call moved only part of its bytes. Sets *@fd for a read or a write. */
MxTransfer mx_stopped_transfer(const MxStopped *stopped, int *fd);

/** The registers with which the thread makes its call again. */
MxStopped mx_stopped_repeat(const MxStopped *stopped);

/** The registers with which the thread writes what the short write @stopped left over. */
MxStopped mx_stopped_write_rest(const MxStopped *stopped);

/** Adds to the result of the short write @stopped what the write of its @rest wrote. */
void mx_stopped_add_rest(MxStopped *stopped, const MxStopped *rest);
