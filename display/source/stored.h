/* The copies of sources in an experiment's archive. */
#pragma once

#include "display/source/source.h"

/** The name under which the archive keeps @file, of code in @function. Free with g_free(). */
char *mx_stored_source_name(const MxCatalog *catalog, uint32_t function, const char *file);

/** The copy called @name in @experiment, or NULL. Sets @error only if one is there but damaged. */
MxSource *mx_stored_source_read(const char *experiment, const char *name, GError **error);

/** What the archive holds about @source in the file with MX_SUFFIX_ORIGIN. */
GBytes *mx_stored_source_origin(const MxSource *source);

/** Adds to the set @paths, which frees them, where the copies in @experiment were taken from. */
void mx_stored_source_paths(const char *experiment, GHashTable *paths);
