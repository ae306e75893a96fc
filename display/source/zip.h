/* Sources in a zip or jar file. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct MxZip MxZip;

/** NULL if @path is not a zip file. */
MxZip *mx_zip_open(const char *path);

/**
 * The entry that is @name, at the top or in one directory, as a JDK has one for each module; or
 * NULL. The result belongs to @zip.
 */
const char *mx_zip_find(const MxZip *zip, const char *name);

/** The contents of @entry, which messages call @path. Its time of change goes to *@mtime. */
GBytes *mx_zip_read(MxZip *zip, const char *entry, const char *path, int64_t *mtime,
		    GError **error);

void mx_zip_free(MxZip *zip);
