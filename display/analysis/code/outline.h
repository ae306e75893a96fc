/* Finds where in a source file a function starts. */
#pragma once

#include "display/query/place.h"
#include "display/source/source.h"

/**
 * The line that declares the function of @place, if that is in its file; else @place's own.
 * The JVM and Cython record no such line, so for theirs it is sought in @source, which may be NULL.
 */
uint32_t mx_first_line(MxAnalysis *analysis, MxPlace place, const MxSource *source);
