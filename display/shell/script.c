/* Runs files of commands. */
#include <string.h>

#include "display/load/group.h"
#include "display/load/lines.h"
#include "display/shell/shell.h"

#define RC_FILE ".mxrc"

/*
 * Whether the part of @line from @start goes on in the next line; if so, takes off the backslash
 * and any comment. One in a comment counts only where a continued line was commented out.
 */
static bool strip_continuation(GString *line, size_t start)
{
	const char *part = line->str + start, *end = mx_line_content_end(part);

	if (end == part && start) {
		g_autofree char *comment = g_strchomp(g_strdup(part));

		g_string_truncate(line, start);
		return g_str_has_suffix(comment, "\\");
	}
	if (end == part || end[-1] != '\\')
		return false;
	g_string_truncate(line, end - 1 - line->str);
	return true;
}

bool mx_shell_run_stream(MxShell *shell, FILE *file, const char *name, GError **error)
{
	MxLines script = { .file = file, .name = name };
	g_autoptr(GString) line = g_string_new(NULL);

	while (!script.ended && !shell->quitting) {
		g_autofree char *origin = g_strdup_printf("%s:%u", name, script.number + 1);
		size_t start;

		g_string_truncate(line, 0);
		do {
			start = line->len;
			if (!mx_lines_read(&script, line, error))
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

bool mx_shell_read_settings(MxShell *shell, GError **error)
{
	g_autofree char *own = g_build_filename(g_get_home_dir(), RC_FILE, NULL);
	const char *const paths[] = { own, RC_FILE };
	size_t count = mx_is_same_file(own, RC_FILE) ? 1 : G_N_ELEMENTS(paths);
	bool done = true;

	shell->settings_only = true;
	for (size_t i = 0; done && i < count; i++)
		if (g_file_test(paths[i], G_FILE_TEST_IS_REGULAR))
			done = mx_shell_run_script(shell, paths[i], error);
	shell->settings_only = false;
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
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE | MX_COMMAND_STANDALONE | MX_COMMAND_OPENS,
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
	.alias = "exit",
	.help = "Stop reading commands",
	.flags = MX_COMMAND_STANDALONE,
	.run = quit,
};
