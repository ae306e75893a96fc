/*
 * Ticks come at round times, so work that follows the clock can be in step with them, and then they
 * see only some of it. A reader also looks at random instants, where it can read a stack though not
 * the registers. The return addresses there are a print of the place, and a thread is in step if
 * the looks keep finding a print that the ticks do not, or the reverse.
 */
#pragma once

#include "collect/capture/stack/copy.h"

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
} MxPrint;

/** That of @tid, which stands still. */
MxPrint mx_beats_take_print(MxBeats *beats, pid_t pid, pid_t tid, const MxStackBounds *bounds);

/**
 * Counts a @look and the @tick that followed it. If that shows a thread to be in step, returns how
 * many looks at it have had no tick to speak for them.
 */
unsigned mx_beats_compare(MxBeats *beats, const MxPrint *look, const MxPrint *tick);

/**
 * For a thread in step, a @look leaves its @weight to the next tick at its place. Returns the
 * weight of the looks for which none is coming.
 */
int64_t mx_beats_owe(MxBeats *beats, const MxPrint *look, int64_t weight);

/** What a sample at a @tick stands for: its own @weight, or for a thread in step what it is owed.
 */
int64_t mx_beats_weigh(MxBeats *beats, const MxPrint *tick, int64_t weight);
