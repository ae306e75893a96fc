/* A checksum for a file that has no room for one, in a hidden file beside it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** Writes that of the file at @path as it is now. If that can't be done, the file has none. */
void mx_checksum_file_write(const char *path);

/** Fails if the file at @path has a checksum, and that is not the one of @contents. */
bool mx_checksum_file_verify(const char *path, GBytes *contents, GError **error);
