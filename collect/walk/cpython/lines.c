#include "collect/walk/cpython/lines.h"

#include "common/base/array.h"

/* The instructions from the end of the span before up to @end are on @line. */
typedef struct {
	uint32_t end, line;
} LineSpan;

typedef struct {
	uint8_t length;
	int8_t step;
} LinePair;

static void add_span(GArray *lines, uint32_t end, uint32_t line)
{
	LineSpan *last = lines->len ? &g_array_index(lines, LineSpan, lines->len - 1) : NULL;

	if (last && last->line == line)
		last->end = end;
	else
		g_array_append_vals(lines, &(LineSpan){ end, line }, 1);
}

static void decode_steps(GArray *lines, MxCursor table, uint32_t line)
{
	uint32_t end = 0;

	for (LinePair pair; mx_cursor_copy(&table, &pair, sizeof(pair)); line += pair.step)
		add_span(lines, end += pair.length, line);
	add_span(lines, UINT32_MAX, line);
}

static void decode_ranges(GArray *lines, MxCursor table, uint32_t line)
{
	uint32_t end = 0;

	for (LinePair pair; mx_cursor_copy(&table, &pair, sizeof(pair));)
		add_span(lines, end += pair.length,
			 pair.step == INT8_MIN ? 0 : (line += pair.step));
}

/* Six bits to a byte, low ones first, with the sign in the lowest. */
static uint32_t read_step(MxCursor *table)
{
	uint32_t value = 0;
	uint8_t byte = 0x40;

	for (unsigned shift = 0; shift < 32 && byte & 0x40 && mx_cursor_copy(table, &byte, 1);
	     shift += 6)
		value |= (uint32_t)(byte & 0x3f) << shift;
	return value & 1 ? -(value >> 1) : value >> 1;
}

static void decode_locations(GArray *lines, MxCursor table, uint32_t line)
{
	enum {
		SAME_LINE = 10,
		NO_COLUMNS = 13,
		LONG = 14,
		NOWHERE = 15
	};
	uint32_t end = 0;

	/* Only an entry's first byte has the top bit, so its columns need no decoding. */
	for (uint8_t byte; mx_cursor_copy(&table, &byte, 1);) {
		unsigned form = byte >> 3 & 0xf;

		if (!(byte & 0x80))
			continue;
		if (form == NO_COLUMNS || form == LONG)
			line += read_step(&table);
		else if (form > SAME_LINE && form < NO_COLUMNS)
			line += form - SAME_LINE;
		add_span(lines, end += 2 * ((byte & 7) + 1), form == NOWHERE ? 0 : line);
	}
}

GArray *mx_py_lines_decode(MxPyLines format, MxCursor table, uint32_t first_line)
{
	static void (*const decoders[])(GArray *, MxCursor, uint32_t) = {
		[MX_PY_LINES_STEPS] = decode_steps,
		[MX_PY_LINES_RANGES] = decode_ranges,
		[MX_PY_LINES_LOCATIONS] = decode_locations,
	};
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(LineSpan));

	decoders[format](lines, table, first_line);
	return lines;
}

uint32_t mx_py_lines_find(const GArray *lines, uint32_t position)
{
	guint low = MX_BISECT(i, lines->len, g_array_index(lines, LineSpan, i).end <= position);

	return low < lines->len ? g_array_index(lines, LineSpan, low).line : 0;
}
