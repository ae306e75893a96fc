/* Spells numbers and measures text. No result depends on the locale. */
#pragma once

#include "display/table/table.h"

typedef struct {
	char text[32];
} MxNumeral;

/** For people: seconds have three decimals, and none is "0.   ". */
MxNumeral mx_format_rounded(MxColumnType type, int64_t number);

/** For programs: all the digits that it has. */
MxNumeral mx_format_exact(MxColumnType type, int64_t number);

/** The same for any cell of a number. It is empty if there is no value. */
MxNumeral mx_format_cell(const MxColumn *column, MxCell cell);

/** What people are shown for a cell of a number: its value, "+0.250" or "x 1.200". */
MxNumeral mx_format_shown(const MxTable *table, size_t row, size_t index);

/** The base unit: "%", "", "/s", "B", "B/s", "bit/s", "s", "Hz" or "W". */
const char *mx_dimension_unit(MxDimension dimension);

/** @value to three digits with a unit that fits, or "n/a" if it is not finite. */
MxNumeral mx_format_amount(MxDimension dimension, double value);

/** The same for a time in nanoseconds. */
MxNumeral mx_format_duration(int64_t duration);

/** The percentage that goes with it. */
MxNumeral mx_format_share(const MxTable *table, size_t row, size_t index);

/** What a heading says of those values: "sec.", "delta", "ratio" or "". */
const char *mx_format_unit(const MxColumn *column);

/** With two decimals. */
MxNumeral mx_format_percent(int64_t part, int64_t total);

/** The terminal columns that the valid UTF-8 @text takes. Colours take none. */
size_t mx_text_width(const char *text);

/** Appends @text as mx_text_printable() gives it. */
void mx_append_printable(GString *line, const char *text);

/** Appends spaces until @line has @width columns. */
void mx_pad_to(GString *line, size_t width);
