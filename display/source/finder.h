/* Tries the places where a source may be, and judges whether what it finds there is what ran. */
#pragma once

#include "display/source/search.h"
#include "display/source/source.h"

typedef struct MxFinder MxFinder;

MxFinder *mx_finder_new(const MxProfile *profile);

/** Looks outside the archives. Free the result with mx_source_free(). */
MxSource *mx_finder_find(MxFinder *finder, const MxSourceQuery *query, GError **error);

void mx_finder_free(MxFinder *finder);
