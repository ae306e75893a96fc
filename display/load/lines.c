#include "display/load/lines.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool mx_lines_read(MxLines *lines, GString *line, GError **error)
{
	size_t start = line->len;
	int c = getc(lines->file);

	if (lines->after_return && c == '\n')
		c = getc(lines->file);
	lines->number++;
	for (; c != EOF && c != '\n' && c != '\r'; c = getc(lines->file)) {
		if (!c)
			return mx_fail(error, MX_ERROR_USAGE,
				       "%s:%u: a NUL byte; save the file as UTF-8 text",
				       lines->name, lines->number);
		if (line->len >= MX_MAX_LINE_BYTES)
			return mx_fail(error, MX_ERROR_USAGE,
				       "%s:%u: the line is longer than %d bytes", lines->name,
				       lines->number, MX_MAX_LINE_BYTES);
		g_string_append_c(line, (char)c);
	}
	lines->after_return = c == '\r';
	lines->ended = c == EOF;
	/* Files that were joined have one on a later line too. */
	if (g_str_has_prefix(line->str + start, BYTE_ORDER_MARK))
		g_string_erase(line, (gssize)start, strlen(BYTE_ORDER_MARK));
	return !ferror(lines->file) || mx_fail_errno(error, "cannot read %s", lines->name);
}
