/* Runs files of commands. */
#include <sys/stat.h>

#include "common/base/create.h"
#include "display/load/group.h"
#include "display/load/lines.h"
#include "display/shell/message.h"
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

	while (!script.ended && !shell->frontend.quitting) {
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

bool mx_shell_run_script(MxFrontend *frontend, const char *path, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);

	if (g_str_equal(path, "-"))
		return mx_shell_run_stream(shell, stdin, "stdin", error);

	FILE *file = fopen(path, "re");

	if (!file)
		return mx_fail_errno(error, "cannot read %s", path);

	bool done = mx_shell_run_stream(shell, file, path, error);

	fclose(file);
	return done;
}

/* Root may provide a home's files, but its word on a directory is no better than another's. */
static bool is_trusted(const struct stat *status, bool in_home)
{
	return mx_is_caller(status->st_uid) || (in_home && !status->st_uid);
}

/* Settings say which files an experiment may read, and anyone can leave some in /tmp. */
static bool read_settings_file(MxShell *shell, const char *path, bool in_home, GError **error)
{
	struct stat link, status;

	if (lstat(path, &link) < 0 || stat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return true;
	if (is_trusted(&link, in_home) && is_trusted(&status, in_home))
		return mx_shell_run_script(&shell->frontend, path, error);
	mx_message("warning: %s is another user's, and is not read", path);
	return true;
}

bool mx_shell_read_settings(MxShell *shell, GError **error)
{
	g_autofree char *own = g_build_filename(g_get_home_dir(), RC_FILE, NULL);
	const char *const paths[] = { own, RC_FILE };
	size_t count = mx_is_same_file(own, RC_FILE) ? 1 : G_N_ELEMENTS(paths);
	bool done = true;

	shell->frontend.settings_only = true;
	for (size_t i = 0; done && i < count; i++)
		done = read_settings_file(shell, paths[i], paths[i] == own, error);
	shell->frontend.settings_only = false;
	return done;
}
