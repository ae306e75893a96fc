#include "display/shell/shell.h"

#include "display/shell/message.h"

#define MAX_DEPTH 32

MxShell *mx_shell_new(MxAnalysis *analysis)
{
	MxShell *shell = g_new(MxShell, 1);

	*shell = (MxShell){
		.analysis = analysis,
		.render = mx_render_text,
		.output = { .file = stdout },
		.warned = g_hash_table_new(NULL, NULL),
	};
	return shell;
}

void mx_shell_free(MxShell *shell)
{
	if (!shell)
		return;
	mx_shell_redirect(shell, stdout, NULL, NULL);
	g_hash_table_unref(shell->warned);
	mx_analysis_free(shell->analysis);
	g_free(shell);
}

bool mx_shell_redirect(MxShell *shell, FILE *file, const char *path, GError **error)
{
	g_autofree char *old_path = shell->output_path;
	FILE *old = shell->output.file;

	shell->output.file = file;
	shell->output_path = g_strdup(path);
	g_clear_pointer(&shell->last_keys, g_free);
	return !old_path || fclose(old) == 0 || mx_fail_errno(error, "cannot write %s", old_path);
}

static void print_warnings(MxShell *shell)
{
	MxAnalysis *analysis = shell->analysis;

	if (!analysis)
		return;
	for (guint i = 0; i < analysis->profile->catalog->objects->len; i++) {
		MxModule *module = mx_object(analysis->profile->catalog, i)->module;

		if (module && mx_module_problem(module) && g_hash_table_add(shell->warned, module))
			mx_analysis_warn(analysis, "%s", mx_module_problem(module));
	}
	for (guint i = 0; i < analysis->warnings->len; i++)
		mx_message("warning: %s", (char *)analysis->warnings->pdata[i]);
	g_ptr_array_set_size(analysis->warnings, 0);
}

static char *join_keys(const MxTable *table)
{
	GString *keys = g_string_new(table->report);

	for (size_t i = 0; i < table->columns->len; i++) {
		const MxColumn *column = mx_table_column(table, i);

		g_string_append_printf(keys, column->percent ? " %s%%" : " %s", column->key);
	}
	return g_string_free(keys, FALSE);
}

static bool print_report(MxShell *shell, MxCall *call, GError **error)
{
	g_autoptr(MxTable) table = call->command->report(call, error);

	if (!table)
		return false;
	print_warnings(shell);

	g_autofree char *previous = shell->last_keys;

	shell->last_keys = shell->output.slice && !table->next ? join_keys(table) : NULL;
	shell->output.continued = previous && !g_strcmp0(previous, shell->last_keys);
	shell->render(table, &shell->output);
	return true;
}

static bool flush_output(MxShell *shell, GError **error)
{
	FILE *file = shell->output.file;

	if (fflush(file) == 0 && !ferror(file))
		return true;
	clearerr(file);
	return mx_fail_errno(error, "cannot write %s", shell->output_path ?: "the output");
}

static bool check_allowed(const MxShell *shell, const MxCommand *command, GError **error)
{
	if (shell->settings_only && !(command->flags & MX_COMMAND_SETTING))
		return mx_fail(error, MX_ERROR_USAGE,
			       "'%s' is not a setting, and an .mxrc holds only settings",
			       command->name);
	if (!shell->analysis && !(command->flags & MX_COMMAND_STANDALONE))
		return mx_fail(error, MX_ERROR_USAGE, "'%s' needs an experiment, and none is named",
			       command->name);
	if (shell->depth >= MAX_DEPTH)
		return mx_fail(error, MX_ERROR_USAGE, "scripts and foreach nest more than %d deep",
			       MAX_DEPTH);
	return true;
}

bool mx_shell_execute(MxShell *shell, MxStatement *statement, GError **error)
{
	const MxCommand *command = statement->command;
	MxCall call = { .command = command, .shell = shell, .analysis = shell->analysis };

	if (!command)
		return true;
	for (unsigned i = 0; i < MX_MAX_ARGUMENTS; i++)
		call.arguments[i] = statement->arguments[i];
	call.fault = call.arguments[0];
	statement->fault = SIZE_MAX;
	if (!check_allowed(shell, command, error))
		return false;
	shell->depth++;

	bool done =
		command->report ? print_report(shell, &call, error) : command->run(&call, error);

	shell->depth--;
	if (!done)
		mx_statement_blame(statement, call.fault);
	done = done && flush_output(shell, error) &&
	       mx_may_continue(shell->output.interrupt, error);
	print_warnings(shell);
	return done;
}

bool mx_shell_run_line(MxShell *shell, const char *origin, const char *line)
{
	g_auto(MxStatement) statement = { 0 };
	g_autoptr(GError) error = NULL;

	if (mx_statement_parse(&statement, line, &error) &&
	    mx_shell_execute(shell, &statement, &error))
		return true;
	fflush(shell->output.file);
	mx_message_failure(origin, &statement, error);
	return false;
}
