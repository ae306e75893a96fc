/* Numbers a process's frames and stacks, and writes each to its stacks stream once. */
#pragma once

#include "collect/walk/unwind/walk.h"
#include "common/format/stream.h"

typedef struct MxStacks MxStacks;

/** A thread's last stack, from the root. Its next one mostly starts the same way. */
typedef GArray MxStackPath;

/** Writes to @stream, which must outlive it. */
MxStacks *mx_stacks_new(MxStream *stream);
void mx_stacks_free(MxStacks *stacks);

/** Free with g_array_unref(). */
MxStackPath *mx_stack_path_new(void);

/** The id of the stack of @frames, which become the new @last_path. It is for a sample at hand. */
uint32_t mx_stacks_add(MxStacks *stacks, const MxFrames *frames, MxStackPath *last_path);

/** The same for an id that may be used at any later time. A size limit never drops its stack. */
uint32_t mx_stacks_intern(MxStacks *stacks, const MxFrames *frames, MxStackPath *last_path);

/** The id of the stack of time or events that no sample saw. */
uint32_t mx_stacks_unsampled(MxStacks *stacks, MxUnsampledCause cause);

/** The ids that mx_stacks_intern() has returned. Free with g_list_free(). */
GList *mx_stacks_pinned(const MxStacks *stacks);

/** The highest ids so far. */
uint32_t mx_stacks_count(const MxStacks *stacks);
uint32_t mx_stacks_frame_count(const MxStacks *stacks);

/** About how much memory mx_stacks_forget() would free. */
size_t mx_stacks_bytes(const MxStacks *stacks);

/** Frames and stacks that come again are written again, under new ids. The old ids stay good. */
void mx_stacks_forget(MxStacks *stacks);
