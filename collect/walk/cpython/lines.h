/* The line tables of code objects. */
#pragma once

#include <glib.h>

#include "collect/walk/cpython/layout.h"
#include "common/base/cursor.h"

/** Decodes as much of @table as makes sense. Free with g_array_unref(). */
GArray *mx_py_lines_decode(MxPyLines format, MxCursor table, uint32_t first_line);

/** The line of the instruction at @position, in bytes; 0 if it has none. */
uint32_t mx_py_lines_find(const GArray *lines, uint32_t position);
