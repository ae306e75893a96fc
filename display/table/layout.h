/* The layouts of mx_render_text(), and the few colours of text. */
#pragma once

#include "display/table/format.h"
#include "display/table/render.h"

void mx_layout_metrics(const MxTable *table, const MxOutput *output);

/** Prints @line without the spaces at its end, and empties it. */
void mx_layout_end_line(GString *line, const MxOutput *output);

/** The same for a heading. */
void mx_layout_end_heading(GString *line, const MxOutput *output);

/** Appends @text at the right of @width columns. */
void mx_layout_align_right(GString *line, const char *text, size_t width);

typedef enum {
	MX_PAINT_NONE,
	MX_PAINT_HEADING,
	MX_PAINT_HOT,
	MX_PAINT_GROWN,
	MX_PAINT_SHRUNK,
} MxPaint;

/** Whether @output ends at a terminal whose user wants colours. */
bool mx_output_has_colour(const MxOutput *output);

/** That of a marked difference, or none. */
MxPaint mx_paint_of_cell(const MxTable *table, size_t row, size_t column);

/** Paints @line from the byte @start on, but for the spaces at its end. */
void mx_paint(GString *line, size_t start, MxPaint paint);
