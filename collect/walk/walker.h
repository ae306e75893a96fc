/* Follows the mappings of a target, and walks its snapshots with the runtimes that it has. */
#pragma once

#include "collect/walk/target/target.h"

/** Completes a @target whose members before @jit are set. The streams must outlive it. */
void mx_target_init(MxTarget *target, MxStream *loadmap, MxStream *jitmap);
void mx_target_clear(MxTarget *target);

/** Gives the new @target the mappings and runtimes of the process that forked it at @time. */
void mx_target_inherit(MxTarget *target, const MxTarget *parent, int64_t time);

void mx_target_map(MxTarget *target, MxMappedObjects *objects, const MxMapEvent *map);

/** Does what must come before the first walk of a round, unless it is done. */
void mx_target_prepare(MxTarget *target);

/** Makes @snapshot the one at hand, as walking it would. */
void mx_target_begin(MxTarget *target, const MxSnapshot *snapshot);

/**
 * Adds the user-mode frames of @snapshot, ending in a truncation marker if the root is not found.
 * @states are those of each runtime on the thread.
 */
void mx_target_walk(MxTarget *target, const MxSnapshot *snapshot, MxRuntimeThread *states,
		    MxFrames *frames);

/** What reads the frames that its runtime keeps in the heap, or NULL. */
MxHeapReader *mx_target_heap_reader(const MxTarget *target);
