/*
 * A copy of a target that another thread can walk with, as long as no thread uses the target
 * itself. It only reads what the target has learnt, and gives up on a stack that needs more.
 */
#pragma once

#include "collect/walk/walker.h"

typedef struct MxReadOnlyTarget MxReadOnlyTarget;

/** Readies @target for copies in this round. False if its runtime allows none. */
bool mx_read_only_prepare(MxTarget *target);

/** It lasts until @target is next used. Free with mx_read_only_free(). */
MxReadOnlyTarget *mx_read_only_new(const MxTarget *target);
void mx_read_only_free(MxReadOnlyTarget *copy);

/** Whether it could fill @frames as mx_target_walk() would for a @snapshot taken at @time. */
bool mx_read_only_walk(MxReadOnlyTarget *copy, const MxSnapshot *snapshot, int64_t time,
		       MxFrames *frames, uint64_t *needed_stack);
