/* The tables that all threads of a Firefox profile share. */
#pragma once

#include "display/table/export/tracks.h"
#include "display/table/json.h"

/** The index of @text in @strings, an object that maps each string to its index, in order. */
json_int_t mx_firefox_string(json_t *strings, const char *text);

/** Appends each member of @row, which it takes, to that column of @table. Returns its index. */
json_int_t mx_firefox_add_row(json_t *table, json_t *row);

/** A table without rows. @columns are separated by spaces. */
json_t *mx_firefox_table_new(const char *columns);

/** Writes the value of "shared". Stack N of @tracks is row N - 1. */
void mx_firefox_put_shared(const MxAnalysis *analysis, const MxTracks *tracks, json_t *strings,
			   FILE *file);
