/* Prints tables. The caller checks the file for write errors. */
#pragma once

#include <stdio.h>

#include "display/model/interrupt.h"
#include "display/table/table.h"

typedef struct {
	FILE *file;
	char separator;    /* of fields, for mx_render_delimited() */
	const char *slice; /* the part of a `foreach` that is being shown, or NULL */
	bool continued;    /* the table is the same report as the last, for another slice */
	bool begun;        /* the file has the head of an HTML page */
	bool paged;        /* the file leads to a pager that passes colours on */
	const MxInterrupt *interrupt;
} MxOutput;

typedef void (*MxRenderer)(const MxTable *table, const MxOutput *output);

/** With colours on a terminal, unless NO_COLOR is set or TERM is dumb. */
void mx_render_text(const MxTable *table, const MxOutput *output);

/** A page without scripts or links, which is valid after every table. */
void mx_render_html(const MxTable *table, const MxOutput *output);

/** One line. */
void mx_render_json(const MxTable *table, const MxOutput *output);

/** RFC 4180, with a line of keys first. */
void mx_render_csv(const MxTable *table, const MxOutput *output);

/** The same with another separator, and quotes around every field. */
void mx_render_delimited(const MxTable *table, const MxOutput *output);

/** Whether more rows are worth printing. */
static inline bool mx_output_is_open(const MxOutput *output)
{
	return !ferror(output->file) && mx_may_continue(output->interrupt, NULL);
}
