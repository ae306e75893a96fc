/* Group files (.erg), which list experiments and other groups, one a line. */
#pragma once

#include "common/base/error.h"

#define MX_MAX_GROUP_DEPTH 16
#define MX_MAX_GROUP_BYTES (1 << 24) /* of a group with those that it lists */

/** Whether @path is a file whose name ends in .erg, or which starts with gprofng's heading. */
bool mx_is_group(const char *path);

/**
 * The paths of the experiments that @path stands for: those of a group, the parts of a merged
 * experiment, or else @path itself. Adds text to @warnings, whose elements are freed with g_free().
 */
GPtrArray *mx_group_expand(const char *path, GPtrArray *warnings, GError **error);

/** Whether both paths lead to one file or directory. */
bool mx_is_same_file(const char *first, const char *second);
