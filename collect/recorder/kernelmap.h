/* Writes the names of the kernel functions that were sampled. */
#pragma once

#include "collect/walk/unwind/walk.h"
#include "common/format/stream.h"

typedef struct MxKernelMap MxKernelMap;

MxKernelMap *mx_kernelmap_new(MxWriter *writer);

/** Adds the kernel frames of @snapshot to @frames. */
void mx_kernelmap_walk(MxKernelMap *map, const MxSnapshot *snapshot, MxFrames *frames);

/** Writes the names that can be had without waiting. */
void mx_kernelmap_flush(MxKernelMap *map);

/** Writes the rest and frees @map. False if names were needed and the kernel hides them. */
bool mx_kernelmap_finish(MxKernelMap *map);
