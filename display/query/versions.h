/* Lines of compared experiments whose source was edited between them. */
#pragma once

#include "display/query/place.h"

/**
 * What the place @index is on the last side: in its function's counterpart, and in the directory
 * that this was built or run in. A native line keeps its distance from the function's declaration,
 * so that an edit further up in the file does not part the two.
 */
uint32_t mx_place_align(MxAnalysis *analysis, uint32_t index);

/** Warns of each of the @shown files, a set of places' names, of which a side ran another text. */
void mx_warn_of_other_versions(MxAnalysis *analysis, GHashTable *shown);
