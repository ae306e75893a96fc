/* Many numbers as one JSON string: variable-length integers, deflated, in Base64. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/** Appends @number to @column. The page's `unpack` reads up to 2^53 exactly. */
static inline void mx_column_add(GString *column, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		g_string_append_c(column, (char)(number | 0x80));
	g_string_append_c(column, (char)number);
}

/** The string for the bytes of @column. Being @thorough makes it smaller, and takes longer. */
json_t *mx_column_pack(const GString *column, bool thorough);
