/* Numbers a process's frames and stacks, and writes each to its stacks stream once. */
#pragma once

#include "collect/walk/walk.h"
#include "common/format/stream.h"

typedef struct MxStacks MxStacks;

/** A thread's last stack, from the root. Its next one mostly starts the same way. */
typedef GArray MxTrail;

/** Writes to @stream, which must outlive it. */
MxStacks *mx_stacks_new(MxStream *stream);
void mx_stacks_free(MxStacks *stacks);

/** Free with g_array_unref(). */
MxTrail *mx_trail_new(void);

/** The id of the stack of @frames, which become the new @trail. */
uint32_t mx_stacks_intern(MxStacks *stacks, const MxFrames *frames, MxTrail *trail);

/** The id of the stack of CPU time that no sample saw. */
uint32_t mx_stacks_unsampled(MxStacks *stacks);
