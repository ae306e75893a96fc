/* Everything needed to turn the snapshots of one process image into frames. */
#pragma once

#include "collect/recorder/log.h"
#include "collect/walk/jit/switch.h"
#include "collect/walk/jitmap.h"
#include "collect/walk/runtime.h"

/** A round is one pass over the captured events. Its samples were all taken before it began. */
typedef struct {
	uint64_t number; /* from 1 */
	int64_t time;    /* of the event at hand, since the experiment began */
	int64_t origin;  /* when the experiment began, by CLOCK_MONOTONIC */
} MxRound;

typedef struct MxJit MxJit;

struct MxTarget {
	const MxRound *round;
	MxLog *log;
	MxStream *events;
	unsigned process; /* its number in the experiment */
	MxMemory memory;
	MxRuntime ignored; /* walked as if it were native code */
	int64_t born;      /* when the image began, by CLOCK_MONOTONIC */
	MxJitSwitch *jit_switch;

	MxJit *jit;
	MxSpace *space;
	MxJitMap *jitmap;
	MxRuntimeWalker *runtime; /* or NULL */
	bool runtime_seen;
	MxStack stack;
	uint64_t walked_round;
};

/** Completes a @target whose members before @jit are set. The streams must outlive it. */
void mx_target_init(MxTarget *target, MxStream *loadmap, MxStream *jitmap);
void mx_target_clear(MxTarget *target);

void mx_target_map(MxTarget *target, MxObjects *objects, const MxMapEvent *map);

/** Adds the user-mode frames of @snapshot, ending in a truncation marker if the root is not found.
 */
void mx_target_walk(MxTarget *target, const MxSnapshot *snapshot, MxFrames *frames);

static inline MxRuntimeWalker *mx_target_runtime_at(const MxTarget *target, uint64_t pc)
{
	MxRuntimeWalker *runtime = target->runtime;

	return runtime && runtime->code_start <= pc && pc < runtime->code_end ? runtime : NULL;
}
