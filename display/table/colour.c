#include "display/table/colour.h"

#include <unistd.h>

bool mx_output_has_colour(const MxOutput *output)
{
	const char *refused = g_getenv("NO_COLOR"), *terminal = g_getenv("TERM");

	if ((refused && *refused) || !terminal || !*terminal || g_str_equal(terminal, "dumb"))
		return false;
	return output->paged || isatty(fileno(output->file));
}

MxPaint mx_paint_of_cell(const MxTable *table, size_t row, size_t column)
{
	if (!mx_table_is_marked(table, row, column))
		return MX_PAINT_NONE;
	return mx_table_cell(table, row, column + MX_PART_DELTA).number > 0 ? MX_PAINT_GROWN
									    : MX_PAINT_SHRUNK;
}

void mx_paint(GString *line, size_t start, MxPaint paint)
{
	static const char *const codes[] = {
		[MX_PAINT_HEADING] = "\033[1m",
		[MX_PAINT_HOT] = "\033[33m",
		[MX_PAINT_GROWN] = "\033[31m",
		[MX_PAINT_SHRUNK] = "\033[32m",
	};
	size_t end = line->len;

	while (end > start && line->str[end - 1] == ' ')
		end--;
	if (paint == MX_PAINT_NONE || end <= start)
		return;
	g_string_insert(line, (gssize)end, "\033[0m");
	g_string_insert(line, (gssize)start, codes[paint]);
}
