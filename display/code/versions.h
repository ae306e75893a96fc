/* Lines of compared experiments whose source was edited between them. */
#pragma once

#include "display/code/place.h"

/**
 * @place as a place of @counterpart, its function in another build. It keeps its distance from the
 * function's declaration, so that an edit further up in the file does not part the two.
 */
MxPlace mx_place_follow(MxAnalysis *analysis, MxPlace place, uint32_t counterpart);

/** Warns of each of the @shown files, a set of places' names, of which a side ran another text. */
void mx_warn_of_other_versions(MxAnalysis *analysis, GHashTable *shown);
