/* Reads the command line of `mx display`, opens the experiments and hands over to the shell. */
#include "display/display.h"

#include <unistd.h>

#include "common/base/exhaustion.h"
#include "display/html.h"
#include "display/invocation.h"
#include "display/shell/message.h"
#include "display/shell/open.h"
#include "display/src.h"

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

int mx_display_main(G_GNUC_UNUSED int argc, char **argv)
{
	mx_exit_on_exhaustion();
	if (argv[1] && g_str_equal(argv[1], "src"))
		return mx_display_src_main(argv + 2);
	if (argv[1] && g_str_equal(argv[1], "html"))
		return mx_display_html_main(argv + 2);

	g_auto(MxInvocation) invocation = { 0 };
	g_autoptr(GError) error = NULL;

	if (!mx_invocation_read(&invocation, argv + 1 + !g_strcmp0(argv[1], "text")))
		return MX_STATUS_USAGE;

	const GArray *statements = invocation.statements;
	const GPtrArray *paths = invocation.paths;

	if (!paths->len && !statements->len && !has_input()) {
		mx_message("name an experiment, as in 'mx display -functions test.1.er'; "
			   "'mx display -help' lists the commands");
		return MX_STATUS_USAGE;
	}
	g_autoptr(MxShell) shell = mx_shell_new();

	bool done = !needs_analysis(statements, paths) ||
		    (mx_shell_open(shell, paths, &error) && mx_shell_read_settings(shell, &error));
	bool interactive = !statements->len && isatty(STDIN_FILENO);

	if (done && interactive)
		mx_shell_prompt(shell);
	else if (done && statements->len)
		done = mx_statements_run(statements, shell);
	else if (done)
		done = mx_shell_run_stream(shell, stdin, "stdin", &error);
	done = done && mx_shell_close_output(shell, &error);
	if (error)
		mx_message("%s", error->message);
	return done && (interactive || !mx_shell_has_failed(shell)) ? 0 : MX_STATUS_FAILED;
}
