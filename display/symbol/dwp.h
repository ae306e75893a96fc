/* A file of split DWARF: a .dwp package, or one unit's .dwo or object file. */
#pragma once

#include "common/elf/dwarf.h"

typedef struct MxDwp MxDwp;

/** Takes @image. Free with mx_dwp_free(). */
MxDwp *mx_dwp_new(MxImage *image);

/**
 * Gives @unit, which is zeros and must not outlive @dwp, the sections that hold the unit @id.
 * False if a package lacks it. A file without an index is taken whole.
 */
bool mx_dwp_find(const MxDwp *dwp, uint64_t id, MxDwarf *unit);

void mx_dwp_free(MxDwp *dwp);
