/* The few colours of text on a terminal. */
#pragma once

#include "display/table/render.h"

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
