/* Tells why a thread is blocked, from its system call and from what its runtime was doing. */
#pragma once

#include "collect/capture/stack/blocked.h"
#include "collect/recorder/thread.h"
#include "common/format/waits.h"

typedef struct {
	MxWaitCause cause;
	const char *label; /* the kind of a runtime's lock, or NULL */
} MxWaitReason;

typedef struct MxWaitSymbols MxWaitSymbols;

/** What is known of the runtimes in one process image. */
MxWaitSymbols *mx_wait_symbols_new(void);
void mx_wait_symbols_free(MxWaitSymbols *symbols);

/** @frames are those of @blocked, in @process. */
MxWaitReason mx_wait_reason(MxWaitSymbols *symbols, MxLiveProcess *process,
			    const MxBlocked *blocked, const MxFrames *frames);

/** The same for a wait in @frames for the lock at @address. */
MxWaitReason mx_wait_reason_of_lock(MxWaitSymbols *symbols, MxLiveProcess *process,
				    uint64_t address, const MxFrames *frames);
