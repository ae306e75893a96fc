/* Writes the lines that people see of a row, in a table with MX_LAYOUT_CAPTIONS. */
#pragma once

#include "display/table/table.h"

/** Appends a line, in which users' text can start no other, to a row's captions. */
void mx_captions_add(GString *captions, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Makes the lines of @captions what people see of the last row of @table. */
void mx_captions_attach(MxTable *table, const GString *captions);

/** With six decimals, as in "0.000185". Free with g_free(). */
char *mx_captions_seconds(int64_t ns);
