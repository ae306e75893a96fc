#include "display/shell/message.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"
#include "display/table/format.h"

/* The bytes of a long line that are shown on each side of its fault. */
#define CONTEXT 120

void mx_message(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	mx_text_say_as("mx display", format, arguments);
	va_end(arguments);
}

static void append_part(GString *line, const char *start, const char *end)
{
	g_autofree char *part = g_strndup(start, end - start);

	mx_append_printable(line, g_strdelimit(part, "\t", ' '));
}

/* Moves back to the first byte of a character. */
static const char *character_start(const char *text, const char *at)
{
	while (at > text && (*at & 0xc0) == 0x80)
		at--;
	return at;
}

void mx_message_failure(const char *origin, const MxStatement *statement, const GError *error)
{
	if (!error)
		return;
	mx_message("%s%s%s", origin ?: "", origin ? ": " : "", error->message);
	if (error->code == MX_ERROR_INTERRUPTED && error->domain == MX_ERROR)
		return;

	const char *text = statement->text;
	bool located = statement->fault != SIZE_MAX;
	const char *fault = character_start(text, text + (located ? statement->fault : 0));
	const char *start = character_start(text, fault - MIN(fault - text, CONTEXT));
	const char *end = character_start(fault, fault + strnlen(fault, CONTEXT));
	g_autoptr(GString) line = g_string_new(start > text ? "  ..." : "  ");

	append_part(line, start, fault);

	int column = (int)mx_text_width(line->str);

	append_part(line, fault, end);
	fprintf(stderr, "%s%s\n", line->str, *end ? "..." : "");
	if (located)
		fprintf(stderr, "%*s^\n", column, "");
}
