/*
 * Ticks come at round times, so work that follows the clock can be in step with them, and then they
 * see only some of it. A reader also looks at random instants, where it can read a stack though not
 * the registers. The return addresses there are a print of the place, and a thread is in step if
 * the looks keep finding a print that the ticks do not, or the reverse.
 */
#pragma once

#include "collect/capture/copy.h"

typedef struct MxBeats MxBeats;

MxBeats *mx_beats_new(void);
void mx_beats_free(MxBeats *beats);

/** Learns where code is, and which threads are gone. The other functions are for any thread. */
void mx_beats_follow(MxBeats *beats, const MxEvent *event);

/** A thread at one instant. All zeros for none. */
typedef struct {
	pid_t pid, tid;
	uint64_t print;
	bool is_first;
	bool is_whole; /* it covers all of the stack that has ever been used */
} MxPrint;

/** That of @tid, which stands still. */
MxPrint mx_beats_take_print(MxBeats *beats, pid_t pid, pid_t tid, const MxStackBounds *bounds);

/**
 * Counts a @look and the @tick that followed it. If that shows a thread to be in step, returns how
 * many looks at it have had no tick to speak for them.
 */
unsigned mx_beats_compare(MxBeats *beats, const MxPrint *look, const MxPrint *tick, bool in_kernel);

bool mx_beats_is_in_step(MxBeats *beats, pid_t tid);

/**
 * Notes a @look, and returns whether its thread is in step and can be stopped there all the same.
 * It has been at that place before and has left it, and yet has long not read or written anything,
 * and has no socket. So that place is not inside a transfer.
 */
bool mx_beats_allow_stop(MxBeats *beats, const MxPrint *look, int64_t now);
