#include "common/base/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_printable(gunichar c)
{
	bool reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);

	return g_unichar_validate(c) && !g_unichar_iscntrl(c) && !reorders;
}

char *mx_text_printable(const char *text)
{
	GString *out = g_string_sized_new(strlen(text));

	while (*text) {
		const char *start = text;

		while ((*text >= ' ' && *text < 0x7f) ||
		       (*text && is_printable(g_utf8_get_char_validated(text, -1))))
			text = g_utf8_next_char(text);
		g_string_append_len(out, start, text - start);
		if (*text)
			g_string_append_printf(out, "\\x%02x", (unsigned char)*text++);
	}
	return g_string_free(out, FALSE);
}

char *mx_text_command_line(const char *const *words)
{
	static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
	GString *line = g_string_new(NULL);

	for (const char *const *word = words; *word; word++) {
		bool is_plain = **word && !(*word)[strspn(*word, plain)];
		g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);

		g_string_append_printf(line, word == words ? "%s" : " %s", quoted);
	}
	return g_string_free(line, FALSE);
}

void mx_text_say_as(const char *speaker, const char *format, va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	g_autofree char *printable = mx_text_printable(text);

	fprintf(stderr, "%s: %s\n", speaker, printable);
}

void mx_text_say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	mx_text_say_as("mx", format, arguments);
	va_end(arguments);
}

char **mx_text_without_arguments(const char *const *command)
{
	char **words = g_new0(char *, 3);

	if (!*command)
		return words;

	/* A program that rewrites its title puts all of it in the first word. */
	size_t length = strcspn(*command, " ");

	words[0] = g_strndup(*command, length);
	words[1] = command[1] || command[0][length] ? g_strdup("...") : NULL;
	return words;
}
