#include "display/html.h"

#include "common/format/manifest.h"
#include "display/invocation.h"
#include "display/shell/load.h"
#include "display/shell/message.h"
#include "display/shell/open.h"
#include "display/shell/sharing.h"
#include "display/table/export/arguments.h"
#include "display/table/export/replace.h"
#include "display/web/web.h"

#define USAGE "mx display html -o FILE [-COMMAND ...] EXPERIMENT..."

static bool asks_for_help(char **words)
{
	return *words && (g_str_equal(*words, "-help") || g_str_equal(*words, "--help") ||
			  g_str_equal(*words, "-h"));
}

static bool check_use(const MxInvocation *invocation, GError **error)
{
	for (guint i = 0; i < invocation->statements->len; i++) {
		const MxCommand *command =
			g_array_index(invocation->statements, MxStatement, i).command;

		if (command->report ||
		    command->flags & (MX_COMMAND_REPEATABLE | MX_COMMAND_JUDGES | MX_COMMAND_OPENS))
			return mx_fail(error, MX_ERROR_USAGE,
				       "a page takes settings and selections, and '%s' is neither",
				       command->name);
	}
	if (!invocation->output || !invocation->paths->len)
		return mx_fail(error, MX_ERROR_USAGE, "name %s, as in '" USAGE "'",
			       invocation->output ? "an experiment" : "the file to write");
	if (mx_is_experiment(invocation->output))
		return mx_fail(error, MX_ERROR_USAGE,
			       "%s is an experiment, and -o names the page to write",
			       invocation->output);
	return true;
}

static bool write_page(MxWeb *web, const char *path, bool is_shared, GError **error)
{
	g_auto(MxReplacement) replacement = { .is_shared = is_shared };
	bool to_stdout = g_str_equal(path, "-");
	/* Before there is a temporary file, which Ctrl-C would leave behind. */
	char *answers = mx_web_embed(web, error);

	if (!answers)
		return false;

	g_autoptr(GBytes) page = mx_web_page(answers);

	free(answers);
	if (!to_stdout && !mx_replacement_open(&replacement, path))
		return mx_fail_errno(error, "cannot write %s", path);

	FILE *file = to_stdout ? stdout : replacement.file;

	fwrite(g_bytes_get_data(page, NULL), 1, g_bytes_get_size(page), file);
	return (to_stdout ? fflush(file) == 0 && !ferror(file)
			  : mx_replacement_commit(&replacement)) ||
	       mx_fail_errno(error, "cannot write %s", to_stdout ? "the output" : path);
}

static bool run(const MxInvocation *invocation, GError **error)
{
	g_autoptr(MxShell) shell = mx_shell_new();

	if (!mx_shell_open(shell, invocation->paths, error) ||
	    !mx_shell_read_settings(shell, error) ||
	    !mx_statements_run(invocation->statements, shell))
		return false;
	mx_forget_arguments(shell->analysis);

	MxShell *kept = shell;
	g_autoptr(MxWeb) web =
		mx_web_new(g_steal_pointer(&shell), (const char *const *)invocation->words->pdata,
			   (const char *const *)invocation->paths->pdata);
	const GPtrArray *warnings = mx_web_analysis(web)->warnings;
	bool done = write_page(web, invocation->output, kept->frontend.shares, error);

	mx_shell_state_losses(kept);
	for (guint i = 0; i < warnings->len; i++)
		mx_message("warning: %s", (char *)warnings->pdata[i]);
	if (done)
		mx_say_sources_held("the page", mx_web_sources(web));
	return done && !mx_shell_has_failed(kept);
}

int mx_display_html_main(char **words)
{
	g_auto(MxInvocation) invocation = { .takes_output = true };
	g_autoptr(GError) error = NULL;

	if (asks_for_help(words)) {
		puts("usage: " USAGE "\n\n"
		     "Writes one page that shows the experiments in a browser and needs no "
		     "server.\n"
		     "The commands are settings and selections; 'mx display -help' lists them.\n"
		     "--share lets others read the file, and --arguments keeps the command line.");
		return 0;
	}
	int status = !mx_invocation_read(&invocation, words) || !check_use(&invocation, &error)
			     ? MX_STATUS_USAGE
		     : run(&invocation, &error) ? 0
						: MX_STATUS_FAILED;

	if (error)
		mx_message("%s", error->message);
	return status;
}
