/* The layouts of mx_render_text(). */
#pragma once

#include "display/table/colour.h"
#include "display/table/format.h"

void mx_layout_metrics(const MxTable *table, const MxOutput *output);

/** Prints @line without the spaces at its end, and empties it. */
void mx_layout_end_line(GString *line, const MxOutput *output);

/** The same for a heading. */
void mx_layout_end_heading(GString *line, const MxOutput *output);

/** Appends @text at the right of @width columns. */
void mx_layout_align_right(GString *line, const char *text, size_t width);
