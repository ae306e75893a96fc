/* Reads a source file, within limits, and divides it into lines. */
#pragma once

#include "display/source/source.h"

#define MX_MAX_SOURCE_BYTES (64 << 20)
#define MX_MAX_SOURCE_LINES 4000000

/** The contents of the regular file at @path, whose time of change goes to *@mtime. */
GBytes *mx_source_read_file(const char *path, int64_t *mtime, GError **error);

/** Fails if a source called @path can't have @size bytes. */
bool mx_source_check_size(const char *path, uint64_t size, GError **error);

/** The source at @path that holds @bytes, which it takes. NULL if they are not text. */
MxSource *mx_source_new(const char *path, GBytes *bytes, GError **error);

/** Whether the MD5 of @source is @checksum, at least with other line ends or without its BOM. */
bool mx_source_has_checksum(const MxSource *source, const char *checksum);

void mx_source_free(MxSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxSource, mx_source_free)
