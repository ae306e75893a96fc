/* Runs files of commands. */
#include <string.h>

#include "display/shell/shell.h"

#define MAX_LINE_BYTES (1 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
	FILE *file;
	const char *name;
	unsigned number; /* of the last line read */
	bool after_return;
	bool ended;
} Script;

/* Appends the next line, which may end in LF, CRLF or CR, to @line. */
static bool read_line(Script *script, GString *line, GError **error)
{
	int c = getc(script->file);

	if (script->after_return && c == '\n')
		c = getc(script->file);
	script->number++;
	for (; c != EOF && c != '\n' && c != '\r'; c = getc(script->file)) {
		if (!c)
			return mx_fail(error, MX_ERROR_USAGE,
				       "%s:%u: a NUL byte; save the script as UTF-8 text",
				       script->name, script->number);
		if (line->len >= MAX_LINE_BYTES)
			return mx_fail(error, MX_ERROR_USAGE,
				       "%s:%u: the command is longer than %d bytes", script->name,
				       script->number, MAX_LINE_BYTES);
		g_string_append_c(line, (char)c);
	}
	script->after_return = c == '\r';
	script->ended = c == EOF;
	if (script->number == 1 && g_str_has_prefix(line->str, BYTE_ORDER_MARK))
		g_string_erase(line, 0, strlen(BYTE_ORDER_MARK));
	return !ferror(script->file) || mx_fail_errno(error, "cannot read %s", script->name);
}

/* Takes the backslash off a line that goes on in the next. A comment never does. */
static bool strip_continuation(GString *line, size_t start)
{
	size_t length = line->len;

	while (length > start && g_ascii_isspace(line->str[length - 1]))
		length--;
	if (length == start || line->str[length - 1] != '\\' ||
	    line->str[strspn(line->str, " \t")] == '#')
		return false;
	g_string_truncate(line, length - 1);
	return true;
}

bool mx_shell_run_stream(MxShell *shell, FILE *file, const char *name, GError **error)
{
	Script script = { .file = file, .name = name };
	g_autoptr(GString) line = g_string_new(NULL);

	while (!script.ended && !shell->quitting) {
		g_autofree char *origin = g_strdup_printf("%s:%u", name, script.number + 1);
		size_t start;

		g_string_truncate(line, 0);
		do {
			start = line->len;
			if (!read_line(&script, line, error))
				return false;
		} while (strip_continuation(line, start) && !script.ended);
		if (!mx_shell_run_line(shell, origin, line->str))
			return false;
	}
	return true;
}

bool mx_shell_run_script(MxShell *shell, const char *path, GError **error)
{
	FILE *file = fopen(path, "re");

	if (!file)
		return mx_fail_errno(error, "cannot read %s", path);

	bool done = mx_shell_run_stream(shell, file, path, error);

	fclose(file);
	return done;
}

static bool run_script(MxCall *call, GError **error)
{
	if (g_str_equal(call->arguments[0], "-"))
		return mx_shell_run_stream(call->shell, stdin, "stdin", error);
	return mx_shell_run_script(call->shell, call->arguments[0], error);
}

const MxCommand mx_command_script = {
	.name = "script",
	.usage = "FILE",
	.help = "Run the commands in a file",
	.required = 1,
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE | MX_COMMAND_STANDALONE,
	.completion = MX_COMPLETE_FILE,
	.run = run_script,
};

static bool quit(MxCall *call, G_GNUC_UNUSED GError **error)
{
	call->shell->quitting = true;
	return true;
}

const MxCommand mx_command_quit = {
	.name = "quit",
	.help = "Stop reading commands",
	.flags = MX_COMMAND_STANDALONE,
	.run = quit,
};
