/* perf-PID.map: lines of `START SIZE NAME`, with the numbers in hexadecimal. */
#include "collect/walk/jit/entry.h"

#include <glib.h>

static bool skip_blanks(MxCursor *line)
{
	const uint8_t *start = line->at;

	while (mx_cursor_left(line) && g_ascii_isspace(*line->at))
		line->at++;
	return line->at != start;
}

static bool take_number(MxCursor *line, uint64_t *value)
{
	unsigned digits = 0;

	if (mx_cursor_left(line) > 2 && !g_ascii_strncasecmp((const char *)line->at, "0x", 2))
		line->at += 2;
	for (*value = 0; mx_cursor_left(line) && g_ascii_isxdigit(*line->at); digits++)
		*value = *value << 4 | (unsigned)g_ascii_xdigit_value((char)*line->at++);
	return digits && digits <= 16 && skip_blanks(line);
}

static void parse_line(MxJitParser *parser, MxCursor line)
{
	MxJitEntry entry = { 0 };

	skip_blanks(&line);
	if (!mx_cursor_left(&line))
		return;
	if (!take_number(&line, &entry.start) || !take_number(&line, &entry.size) ||
	    !mx_cursor_left(&line) || !mx_jit_entry_fits(&entry)) {
		parser->damaged++;
		return;
	}
	g_autofree char *name =
		g_strndup((const char *)line.at, MIN(mx_cursor_left(&line), MX_JIT_MAX_NAME));

	entry.name = g_strchomp(name);
	if (entry.size)
		parser->handle(&entry, parser->context);
}

void mx_perfmap_parse(MxJitParser *parser, MxCursor *bytes)
{
	while (mx_cursor_left(bytes)) {
		const uint8_t *newline = memchr(bytes->at, '\n', mx_cursor_left(bytes));
		size_t size = newline ? (size_t)(newline + 1 - bytes->at) : mx_cursor_left(bytes);
		MxCursor line;

		if ((!newline && size <= MX_JIT_MAX_REST) || !mx_cursor_take(bytes, size, &line))
			return;
		if (!parser->skip)
			parse_line(parser, line);
		parser->skip = !newline;
	}
}
