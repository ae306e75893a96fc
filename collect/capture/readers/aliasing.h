/*
 * Ticks come at round times, so work that follows the clock can be in step with them, and then they
 * see only some of it. A reader also makes spot checks at random instants, where it can read a
 * stack though not the registers. The return addresses there are a fingerprint of the place, and a
 * thread is in step if the spot checks keep finding a fingerprint that the ticks do not, or the
 * reverse.
 */
#pragma once

#include "collect/capture/stack/copy.h"

typedef struct MxAliasing MxAliasing;

MxAliasing *mx_aliasing_new(void);
void mx_aliasing_free(MxAliasing *aliasing);

/** Learns where code is, and which threads are gone. The other functions are for any thread. */
void mx_aliasing_follow(MxAliasing *aliasing, const MxEvent *event);

/** A thread at one instant. All zeros for none. */
typedef struct {
	pid_t pid, tid;
	uint64_t fingerprint;
	bool is_first;
} MxFingerprint;

/** That of @tid, which stands still. */
MxFingerprint mx_aliasing_take_fingerprint(MxAliasing *aliasing, pid_t pid, pid_t tid,
					   const MxStackBounds *bounds);

/**
 * Counts a @check and the @tick that followed it. If that shows a thread to be in step, returns how
 * many spot checks at it have had no tick to speak for them.
 */
unsigned mx_aliasing_compare(MxAliasing *aliasing, const MxFingerprint *check,
			     const MxFingerprint *tick);

/**
 * For a thread in step, a @check leaves its @weight to the next tick at its place. Returns the
 * weight of the spot checks for which none is coming.
 */
int64_t mx_aliasing_owe(MxAliasing *aliasing, const MxFingerprint *check, int64_t weight);

/** What a sample at a @tick stands for: its own @weight, or for a thread in step what it is owed.
 */
int64_t mx_aliasing_weigh(MxAliasing *aliasing, const MxFingerprint *tick, int64_t weight);
