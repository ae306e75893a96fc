/*
 * The source map (JSR 45) of a Kotlin class. The compiler gives inlined code numbers past the last
 * line of the file, and the map leads from those to the line of the call.
 */
#pragma once

#include <glib.h>

#include "common/base/cursor.h"

#define MX_SMAP_START "SMAP\n"

/** The ranges of lines in @text that lead to the class's own file. Free with g_array_unref(). */
GArray *mx_smap_parse(MxCursor text);

/** The line of the class's own file that the @line of its code stands for, or 0. */
uint16_t mx_smap_own_line(const GArray *ranges, uint16_t line);
