/* Writes the lines that people see of a row, in a table with MX_LAYOUT_PROSE. */
#pragma once

#include "display/table/table.h"

/** Appends a line, in which users' text can start no other, to a row's prose. */
void mx_prose_add(GString *prose, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Makes the lines of @prose what people see of the last row of @table. */
void mx_prose_attach(MxTable *table, const GString *prose);

/** With six decimals, as in "0.000185". Free with g_free(). */
char *mx_prose_seconds(int64_t ns);
