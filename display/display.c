/* Reads the command line of `mx display`, opens the experiments and hands over to the shell. */
#include "display/display.h"

#include <unistd.h>

#include "display/code/src.h"
#include "display/shell/message.h"
#include "display/shell/open.h"
#include "display/web/html.h"

enum {
	STATUS_FAILED = 1,
	STATUS_USAGE,
};

static bool read_arguments(char **words, GArray *statements, GPtrArray *paths)
{
	if (*words && g_str_equal(*words, "text"))
		words++;
	for (bool only_paths = false; *words;) {
		if (only_paths || **words != '-') {
			g_ptr_array_add(paths, *words++);
		} else if (g_str_equal(*words, "--")) {
			only_paths = true;
			words++;
		} else {
			g_autoptr(GError) error = NULL;
			MxStatement statement = { 0 };
			bool taken = mx_statement_take(&statement, &words, &error);

			g_array_append_val(statements, statement);
			mx_message_failure(NULL, &statement, error);
			if (!taken)
				return false;
		}
	}
	return true;
}

/* Without an experiment now or later, as for `mx display -help`, no settings are read. */
static bool needs_analysis(const GArray *statements, const GPtrArray *paths)
{
	for (guint i = 0; i < statements->len; i++)
		if (g_array_index(statements, MxStatement, i).command->flags & MX_COMMAND_OPENS)
			return true;
	return paths->len || !statements->len;
}

static bool has_input(void)
{
	return isatty(STDIN_FILENO) || ungetc(getchar(), stdin) != EOF;
}

static bool run_statement(MxShell *shell, MxStatement *statement)
{
	g_autoptr(GError) error = NULL;
	bool done = shell->quitting || mx_shell_execute(shell, statement, &error);

	mx_message_failure(NULL, statement, error);
	return done;
}

static bool run_those(MxShell *shell, const GArray *statements, unsigned hoisted)
{
	for (guint i = 0; i < statements->len; i++) {
		MxStatement *statement = &g_array_index(statements, MxStatement, i);

		if ((statement->command->flags & MX_COMMAND_HOISTED) == hoisted &&
		    !run_statement(shell, statement))
			return false;
	}
	return true;
}

static bool run_statements(MxShell *shell, const GArray *statements)
{
	/* Backwards, so that the first use of each is what holds at the start. */
	for (guint i = statements->len; i--;) {
		MxStatement *statement = &g_array_index(statements, MxStatement, i);

		if (statement->command->flags & MX_COMMAND_FROM_START &&
		    !run_statement(shell, statement))
			return false;
	}
	return run_those(shell, statements, MX_COMMAND_HOISTED) && run_those(shell, statements, 0);
}

int mx_display_main(G_GNUC_UNUSED int argc, char **argv)
{
	if (argv[1] && g_str_equal(argv[1], "src"))
		return mx_display_src_main(argv + 2);
	if (argv[1] && g_str_equal(argv[1], "html"))
		return mx_display_html_main(argv + 2);

	g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof(MxStatement));
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	g_array_set_clear_func(statements, (GDestroyNotify)mx_statement_clear);
	if (!read_arguments(argv + 1, statements, paths))
		return STATUS_USAGE;
	if (!paths->len && !statements->len && !has_input()) {
		mx_message("name an experiment, as in 'mx display -functions test.1.er'; "
			   "'mx display -help' lists the commands");
		return STATUS_USAGE;
	}
	g_autoptr(MxShell) shell = mx_shell_new();
	bool done = !needs_analysis(statements, paths) ||
		    (mx_shell_open(shell, paths, &error) && mx_shell_read_settings(shell, &error));
	bool interactive = !statements->len && isatty(STDIN_FILENO);

	if (done && interactive)
		mx_shell_prompt(shell);
	else if (done && statements->len)
		done = run_statements(shell, statements);
	else if (done)
		done = mx_shell_run_stream(shell, stdin, "stdin", &error);
	done = done && mx_shell_redirect(shell, stdout, NULL, &error);
	if (error)
		mx_message("%s", error->message);
	return done && (interactive || !shell->saw_damage) ? 0 : STATUS_FAILED;
}
