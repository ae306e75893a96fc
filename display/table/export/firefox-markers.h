/* Marks and GC pauses, as the markers of a Firefox profile. */
#pragma once

#include <jansson.h>

#include "display/query/analysis.h"

/** A table without markers. */
json_t *mx_firefox_markers_new(void);

/** For each process, the table (json_t) of its selected markers, or NULL. Adds to @strings. */
GPtrArray *mx_firefox_markers(MxAnalysis *analysis, json_t *strings, GError **error);
