/* Spells Python functions. */
#pragma once

#include <glib.h>

#include "common/format/records.h"

/**
 * The long names of @methods (MxMethodRecord), such as "Class.method (file.py)". Where different
 * ones would share a name it has more of the path, or the first line, to tell them apart.
 * Free with g_ptr_array_unref().
 */
GPtrArray *mx_python_long_names(const GPtrArray *methods);

/** "Class.method (/path/to/file.py:12)". Free with g_free(). */
char *mx_python_full_name(const MxMethodRecord *method);
