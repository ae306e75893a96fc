/* Tells why a thread is blocked, from its system call and from what its runtime was doing. */
#pragma once

#include "collect/capture/stack/blocked.h"
#include "collect/recorder/thread.h"
#include "common/format/waits.h"

typedef struct {
	MxWaitCause cause;
	const char *label; /* the kind of a runtime's lock, or NULL */
} MxWaitReason;

typedef struct MxLandmarks MxLandmarks;

/** What is known of the runtimes in one process image. */
MxLandmarks *mx_landmarks_new(void);
void mx_landmarks_free(MxLandmarks *landmarks);

/** @frames are those of @blocked, in @process. */
MxWaitReason mx_wait_reason(MxLandmarks *landmarks, MxProcess *process, const MxBlocked *blocked,
			    const MxFrames *frames);

/** The same for a wait in @frames for the lock at @address. */
MxWaitReason mx_wait_reason_of_lock(MxLandmarks *landmarks, MxProcess *process, uint64_t address,
				    const MxFrames *frames);
