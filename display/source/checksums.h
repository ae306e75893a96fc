/* The MD5 sums of source files that DWARF 5 line tables may hold, and libdw does not give out. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/** The sums in @dwarf, which may be NULL. Free with g_hash_table_unref(). */
GHashTable *mx_checksums_read(Dwarf *dwarf);

/** The sum of @file in hexadecimal. NULL if there is none, or if units disagree about it. */
const char *mx_checksums_find(GHashTable *checksums, const char *file);
