#include "collect/walk/hotspot/smap.h"

#define OWN_FILE 1

typedef struct {
	uint32_t input, repeat;
	uint32_t output, increment;
} LineRange;

static bool accept(MxCursor *text, const char *word)
{
	MxCursor rest = *text, start;

	if (!mx_cursor_take(&rest, strlen(word), &start) ||
	    memcmp(start.at, word, strlen(word)) != 0)
		return false;
	*text = rest;
	return true;
}

static bool read_number(MxCursor *text, uint32_t *number)
{
	size_t digits = 0;
	char digit;

	*number = 0;
	for (MxCursor rest = *text;
	     mx_cursor_copy(&rest, &digit, 1) && g_ascii_isdigit(digit) && *number <= UINT16_MAX;
	     *text = rest, digits++)
		*number = *number * 10 + (digit - '0');
	return digits && *number <= UINT16_MAX;
}

/* INPUT[#FILE][,REPEAT]:OUTPUT[,INCREMENT], where the file is that of the line before. */
static bool read_range(MxCursor *text, uint32_t *file, LineRange *range)
{
	*range = (LineRange){ .repeat = 1, .increment = 1 };
	return read_number(text, &range->input) &&
	       (!accept(text, "#") || read_number(text, file)) &&
	       (!accept(text, ",") || read_number(text, &range->repeat)) && accept(text, ":") &&
	       read_number(text, &range->output) &&
	       (!accept(text, ",") || read_number(text, &range->increment)) && range->increment;
}

/* The stratum with the calls comes last, and so its ranges prevail. */
GArray *mx_smap_parse(MxCursor text)
{
	GArray *ranges = g_array_new(FALSE, FALSE, sizeof(LineRange));
	bool is_in_lines = false;
	uint32_t file = 0;
	LineRange range;

	while (mx_cursor_left(&text)) {
		if (accept(&text, "*"))
			is_in_lines = accept(&text, "L");
		else if (is_in_lines && read_range(&text, &file, &range) && file == OWN_FILE)
			g_array_append_val(ranges, range);
		for (char passed = 0; passed != '\n' && mx_cursor_copy(&text, &passed, 1);)
			continue;
	}
	return ranges;
}

uint16_t mx_smap_own_line(const GArray *ranges, uint16_t line)
{
	for (guint i = ranges->len; i--;) {
		const LineRange *range = &g_array_index(ranges, LineRange, i);
		uint32_t step = (line - range->output) / range->increment;

		if (line >= range->output && step < range->repeat)
			return range->input + step;
	}
	return 0;
}
