/* Reads the command line of `mx display`, opens the experiments and hands over to the shell. */
#include "display/display.h"

#include <unistd.h>

#include "display/load/load.h"
#include "display/shell/message.h"
#include "display/shell/shell.h"

#define RC_FILE ".mxrc"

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

static MxAnalysis *open_experiments(const GPtrArray *paths, bool *damaged)
{
	g_autoptr(MxProfile) profile = mx_profile_new();
	g_autoptr(GError) error = NULL;

	for (guint i = 0; i < paths->len; i++) {
		mx_profile_add_group(profile, paths->pdata[i]);
		if (!mx_load_experiment(profile, paths->pdata[i], &error)) {
			mx_message("%s", error->message);
			return NULL;
		}
		const MxExperiment *experiment = profile->experiments->pdata[i];

		for (guint j = 0; j < experiment->warnings->len; j++)
			mx_message("warning: %s: %s", experiment->path,
				   (char *)experiment->warnings->pdata[j]);
		for (guint j = 0; j < experiment->damage->len; j++)
			mx_message("%s is damaged: %s", experiment->path,
				   (char *)experiment->damage->pdata[j]);
		*damaged |= experiment->damage->len > 0;
	}
	return mx_analysis_new(g_steal_pointer(&profile));
}

static bool read_settings(MxShell *shell, GError **error)
{
	g_autofree char *own = g_build_filename(g_get_home_dir(), RC_FILE, NULL);
	const char *const paths[] = { own, RC_FILE };
	bool done = true;

	shell->settings_only = true;
	for (size_t i = 0; done && shell->analysis && i < G_N_ELEMENTS(paths); i++)
		if (g_file_test(paths[i], G_FILE_TEST_IS_REGULAR))
			done = mx_shell_run_script(shell, paths[i], error);
	shell->settings_only = false;
	return done;
}

static bool run_statement(MxShell *shell, MxStatement *statement)
{
	g_autoptr(GError) error = NULL;
	bool done = shell->quitting || mx_shell_execute(shell, statement, &error);

	mx_message_failure(NULL, statement, error);
	return done;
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
	for (guint i = 0; i < statements->len; i++)
		if (!run_statement(shell, &g_array_index(statements, MxStatement, i)))
			return false;
	return true;
}

int mx_display_main(G_GNUC_UNUSED int argc, char **argv)
{
	g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof(MxStatement));
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_autoptr(GError) error = NULL;
	bool damaged = false;

	g_array_set_clear_func(statements, (GDestroyNotify)mx_statement_clear);
	if (!read_arguments(argv + 1, statements, paths))
		return STATUS_USAGE;
	if (!paths->len && !statements->len) {
		mx_message("name an experiment, as in 'mx display -functions test.1.er'; "
			   "'mx display -help' lists the commands");
		return STATUS_USAGE;
	}
	g_autoptr(MxShell) shell =
		mx_shell_new(paths->len ? open_experiments(paths, &damaged) : NULL);
	bool done = (shell->analysis || !paths->len) && read_settings(shell, &error);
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
	return done && (interactive || !damaged) ? 0 : STATUS_FAILED;
}
