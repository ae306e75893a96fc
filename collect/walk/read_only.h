/*
 * A copy of a target that another thread can walk with, as long as no thread uses the target
 * itself. It only reads what the target has learnt, and gives up on a stack that needs more.
 */
#pragma once

#include "collect/walk/walker.h"

typedef struct MxTrial MxTrial;

/** Readies @target for trials in this round. False if its runtime allows none. */
bool mx_trial_prepare(MxTarget *target);

/** It lasts until @target is next used. Free with mx_trial_free(). */
MxTrial *mx_trial_new(const MxTarget *target);
void mx_trial_free(MxTrial *trial);

/** Whether it could fill @frames as mx_target_walk() would for a @snapshot taken at @time. */
bool mx_trial_walk(MxTrial *trial, const MxSnapshot *snapshot, int64_t time, MxFrames *frames,
		   uint64_t *needed_stack);
