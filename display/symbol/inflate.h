/*
 * Stands between libdw and compressed debug sections. On its own, libdw inflates every section
 * up front, with zlib; this takes only those that mx reads, and is several times faster.
 */
#pragma once

#include "common/elf/image.h"

typedef struct MxInflated MxInflated;

/** @image must outlive the result. A section that does not inflate is left zeroed. */
MxInflated *mx_inflated_new(const MxImage *image);

/** What to give libdw: the image's own ELF if nothing is compressed. NULL if it is too large. */
Elf *mx_inflated_elf(const MxInflated *inflated);

/** Fills in the line tables, which are zeros until then. */
void mx_inflated_need_lines(MxInflated *inflated);

void mx_inflated_free(MxInflated *inflated);
