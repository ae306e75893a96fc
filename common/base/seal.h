/* A checksum for a file that has no room for one, in a hidden file beside it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** Seals the file at @path as it is now. If that can't be done, the file has no seal. */
void mx_seal(const char *path);

/** Fails if the file at @path has a seal, and that is not the one of @contents. */
bool mx_seal_check(const char *path, GBytes *contents, GError **error);
