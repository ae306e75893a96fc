/* Turns the stacks that the library found into frames. */
#pragma once

#include "collect/recorder/thread.h"

/** Whether the recorder knows of a mapping for each of the @depth @callers. */
bool mx_callers_are_mapped(MxLiveProcess *process, const uint64_t *callers, size_t depth);

/** Sets @frames, which end in a truncation marker unless they reach the thread's start. */
void mx_callers_to_frames(MxLiveProcess *process, const uint64_t *callers, size_t depth,
			  MxFrames *frames);

/** Walks the MxCopiedStack of @size bytes at @copy into @frames, and returns the id of the stack.
 */
uint32_t mx_callers_walk_copy(MxLiveThread *thread, const void *copy, size_t size,
			      MxFrames *frames);
