/* Finds separate debug files. A file counts only if its build id, or else its CRC, matches. */
#pragma once

#include "common/elf/image.h"

/** Looks beside @path, where @image was loaded from, and in .debug there. NULL if none. */
MxImage *mx_debug_file_beside(const MxImage *image, const char *path);

/** Looks under @root, such as /usr/lib/debug, by build id and by @path. NULL if none. */
MxImage *mx_debug_file_under(const MxImage *image, const char *path, const char *root);

/** Opens @candidate if it is the debug file of @image. */
MxImage *mx_debug_file_at(const MxImage *image, const char *candidate);

/** Where @root keeps the debug file with @build_id, which is not empty. Free with g_free(). */
char *mx_debug_file_path(const char *root, const char *build_id);

/** The directories of MX_DEBUG_PATH, and then the system's. Free with g_strfreev(). */
char **mx_debug_roots(void);

/** Looks beside @path, and then in each of those directories in every way. NULL if none. */
MxImage *mx_debug_file_find(const MxImage *image, const char *path);
