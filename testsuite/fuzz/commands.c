/* The input is what a user types: a filter, a metric's formula or a script. */
#include "common/base/file.h"
#include "testsuite/fuzz/session.h"

static void *find_experiment(const char *material)
{
	return g_build_filename(material, "a.er", NULL);
}

static void *open_experiment(const char *material)
{
	g_autofree char *path = find_experiment(material);

	return mx_session_open(path);
}

/* As on the command line, where an argument is not split or unquoted. */
static bool execute(MxShell *shell, char **words)
{
	g_auto(MxStatement) statement = { 0 };
	g_autoptr(GError) error = NULL;

	if (mx_statement_take(&statement, &words, &error) &&
	    mx_shell_execute(shell, &statement, &error))
		return true;
	g_assert_nonnull(error);
	g_assert_true(statement.fault == SIZE_MAX || statement.fault <= strlen(statement.text));
	return false;
}

static void run_filter(void *shell, MxCursor input)
{
	g_autofree char *text = mx_fuzz_text(input);

	if (execute(shell, (char *[]){ "-filters", text, NULL }))
		mx_shell_run_line(shell, NULL, "cpus");
}

static void run_formula(void *shell, MxCursor input)
{
	g_autofree char *text = mx_fuzz_text(input);

	g_assert_true(mx_shell_run_line(shell, NULL, "metric_define own 1"));
	if (execute(shell, (char *[]){ "-metric_define", "own", text, NULL }) &&
	    mx_shell_run_line(shell, NULL, "metrics e.own:i.own"))
		mx_shell_run_line(shell, NULL, "objects");
}

/* Commands write files. With a letter before each slash, no path leaves the working directory. */
static bool stays_here(const char *text, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (text[i] == '~' || (text[i] == '/' && (!i || !g_ascii_isalpha(text[i - 1]))))
			return false;
	return true;
}

static void run_script(void *path, MxCursor input)
{
	size_t size = mx_cursor_left(&input);

	if (!size || !stays_here((const char *)input.at, size))
		return;

	MxShell *shell = mx_session_open(path);
	FILE *file = fmemopen((void *)input.at, size, "r");
	g_autoptr(GError) error = NULL;

	mx_shell_run_stream(shell, file, "script", &error);
	fclose(file);
	mx_shell_free(shell);

	g_autoptr(GDir) written = g_dir_open(".", 0, NULL);

	for (const char *name; (name = g_dir_read_name(written));)
		mx_remove_tree(name);
}

const MxFuzzTarget mx_fuzz_filter = { "filter", open_experiment, run_filter };
const MxFuzzTarget mx_fuzz_formula = { "formula", open_experiment, run_formula };
const MxFuzzTarget mx_fuzz_script = { "script", find_experiment, run_script };
