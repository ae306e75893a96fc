/* The extents of functions according to the unwind tables, which stripping leaves. */
#pragma once

#include "common/elf/image.h"
#include "display/symbol/ranges.h"

/** The sorted range of every intact FDE in .eh_frame. Free with g_array_unref(). */
MxRanges *mx_fde_ranges(const MxImage *image);
