/* Writes JSON. jansson spells the values; what is too large to build in memory is streamed. */
#pragma once

#include <jansson.h>

#include "display/table/render.h"

/** @text as mx_text_printable() gives it. */
json_t *mx_json_text(const char *text);

/** Writes @value, which it takes, in ASCII. */
void mx_json_put(FILE *file, json_t *value);

/** Writes `{` and the members of @object, which it takes, so that more can follow. */
void mx_json_open(FILE *file, json_t *object);

/** Writes @number, after a comma unless @index is 0. */
void mx_json_put_element(FILE *file, size_t index, int64_t number);

/**
 * What mx_render_json() writes of the rows of @table and its sections, for a page to show: with
 * times in nanoseconds, and text as mx_text_printable() gives it.
 */
json_t *mx_json_of_table(const MxTable *table);
