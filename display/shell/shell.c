#include "display/shell/shell.h"

#include "display/analysis/platform/usage.h"
#include "display/query/empty.h"
#include "display/query/sides.h"
#include "display/shell/load.h"
#include "display/shell/message.h"
#include "display/shell/open.h"

#define MAX_DEPTH 32

static FILE *standard_output(const MxFrontend *frontend)
{
	const MxShell *shell = (const MxShell *)frontend;

	return shell->pager ? mx_pager_file(shell->pager) : stdout;
}

static bool redirect(MxFrontend *frontend, FILE *file, const char *path, GError **error)
{
	MxShell *shell = mx_shell_of(frontend);
	g_autofree char *old_path = frontend->output_path;
	FILE *old = frontend->output.file;

	frontend->output.file = file == stdout ? standard_output(frontend) : file;
	frontend->output.begun = false;
	frontend->output_path = g_strdup(path);
	g_clear_pointer(&shell->last_keys, g_free);
	return !old_path || fclose(old) == 0 || mx_fail_errno(error, "cannot write %s", old_path);
}

bool mx_shell_close_output(MxShell *shell, GError **error)
{
	return redirect(&shell->frontend, stdout, NULL, error);
}

static void print_warnings(MxShell *shell)
{
	MxAnalysis *analysis = shell->analysis;

	if (!analysis)
		return;
	mx_shell_state_losses(shell);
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

static void print(MxFrontend *frontend, const char *report, MxTable *table)
{
	MxShell *shell = mx_shell_of(frontend);
	g_autofree char *previous = shell->last_keys;

	table->report = report;
	print_warnings(shell);
	shell->last_keys = frontend->output.slice && !table->next ? join_keys(table) : NULL;
	frontend->output.continued = previous && !g_strcmp0(previous, shell->last_keys);
	frontend->output.paged = shell->pager && frontend->output.file == standard_output(frontend);
	frontend->render(table, &frontend->output);
	frontend->output.begun |= frontend->render == mx_render_html;
}

static bool print_side(G_GNUC_UNUSED MxAnalysis *analysis, const char *name, void *context,
		       GError **error)
{
	MxCall *call = context;
	MxOutput *output = &call->frontend->output;
	const char *outer = output->slice;
	g_autofree char *label = outer ? g_strjoin(" / ", outer, name, NULL) : g_strdup(name);
	g_autoptr(MxTable) table = call->command->report(call, error);

	if (!table)
		return false;
	output->slice = label;
	print(call->frontend, call->command->name, table);
	output->slice = outer;
	return true;
}

/* Its table of zeros would look like an idle machine. */
static void warn_of_no_samples(MxShell *shell, const MxCommand *command, const MxTable *table)
{
	MxProfile *profile = shell->analysis ? shell->analysis->profile : NULL;

	if (profile && table->layout == MX_LAYOUT_METRICS &&
	    !(command->flags & MX_COMMAND_NO_SAMPLES) &&
	    !g_hash_table_contains(shell->warned, profile) && mx_has_only_platform(profile)) {
		g_hash_table_add(shell->warned, profile);
		mx_analysis_warn(
			shell->analysis,
			"there are no samples, only platform data; 'platform' shows it, and "
			"'platform series' each second");
	}
}

static bool runs_per_side(const MxCall *call)
{
	const MxCommand *command = call->command;

	return command->flags & MX_COMMAND_PER_SIDE && mx_side_count(call->analysis) > 1 &&
	       !(command->shows_all_sides && command->shows_all_sides(call));
}

static bool print_report(MxShell *shell, MxCall *call, GError **error)
{
	if (runs_per_side(call))
		return mx_sides_visit(call->analysis, print_side, call, error);

	g_autoptr(MxTable) table = call->command->report(call, error);

	if (!table)
		return false;
	warn_of_no_samples(shell, call->command, table);
	print(call->frontend, call->command->name, table);
	return true;
}

static bool flush_output(MxShell *shell, GError **error)
{
	FILE *file = shell->frontend.output.file;

	if (fflush(file) == 0 && !ferror(file))
		return true;
	clearerr(file);
	/* What the user did not want to read need not be worked out, but files must be written. */
	if (shell->pager && file == standard_output(&shell->frontend) &&
	    mx_pager_was_quit(shell->pager))
		return !shell->only_shows ||
		       mx_fail(error, MX_ERROR_INTERRUPTED, "the pager was quit");
	return mx_fail_errno(error, "cannot write %s", shell->frontend.output_path ?: "the output");
}

static bool check_allowed(const MxShell *shell, const MxCommand *command, GError **error)
{
	if (shell->frontend.settings_only && !(command->flags & MX_COMMAND_SETTING))
		return mx_fail(error, MX_ERROR_USAGE,
			       "'%s' is not a setting, and an .mxrc holds only settings",
			       command->name);
	if (!(command->flags & MX_COMMAND_STANDALONE) &&
	    !(shell->analysis &&
	      (command->flags & MX_COMMAND_SETTING || shell->analysis->profile->experiments->len)))
		return mx_fail(error, MX_ERROR_USAGE,
			       "'%s' needs an experiment; name one, or use 'open_exp'",
			       command->name);
	if (shell->depth >= MAX_DEPTH)
		return mx_fail(error, MX_ERROR_USAGE, "scripts and foreach nest more than %d deep",
			       MAX_DEPTH);
	return true;
}

static bool execute(MxShell *shell, MxStatement *statement, GError **error)
{
	const MxCommand *command = statement->command;
	MxCall call = { .command = command,
			.frontend = &shell->frontend,
			.analysis = shell->analysis };

	for (unsigned i = 0; i < MX_MAX_ARGUMENTS; i++)
		call.arguments[i] = statement->arguments[i];
	call.fault = call.arguments[0];
	statement->fault = SIZE_MAX;
	if (!check_allowed(shell, command, error))
		return false;
	shell->depth++;
	shell->only_shows &= !(command->flags & (MX_COMMAND_OPENS | MX_COMMAND_JUDGES));

	bool done =
		command->report ? print_report(shell, &call, error) : command->run(&call, error);

	shell->depth--;
	if (!shell->frontend.output.slice)
		g_clear_pointer(&shell->last_keys, g_free);
	if (done && shell->analysis && !shell->frontend.output.slice)
		mx_warn_of_empty_selection(shell->analysis);
	if (!done)
		mx_statement_blame(statement, call.fault);
	done = done && flush_output(shell, error) &&
	       mx_may_continue(shell->frontend.output.interrupt, error);
	print_warnings(shell);
	return done;
}

/* A script is not paged as a whole, since its errors are printed as they happen. */
static bool may_be_paged(const MxShell *shell, const MxCommand *command)
{
	return !shell->pager && shell->frontend.output.file == stdout &&
	       !(command->flags & MX_COMMAND_OPENS) &&
	       (command->report || command->flags & MX_COMMAND_REPEATABLE);
}

static bool execute_paged(MxShell *shell, MxStatement *statement, GError **error)
{
	GError *failure = NULL;

	shell->frontend.output.file = standard_output(&shell->frontend);
	shell->only_shows = true;

	bool done = execute(shell, statement, &failure);

	if (mx_pager_was_quit(shell->pager) && shell->only_shows &&
	    g_error_matches(failure, MX_ERROR, MX_ERROR_INTERRUPTED)) {
		g_clear_error(&failure);
		done = true;
	}
	if (failure)
		g_propagate_error(error, failure);
	if (shell->frontend.output.file == standard_output(&shell->frontend))
		shell->frontend.output.file = stdout;
	g_clear_pointer(&shell->pager, mx_pager_free);
	return done;
}

bool mx_shell_execute(MxShell *shell, MxStatement *statement, GError **error)
{
	if (!statement->command)
		return true;
	if (may_be_paged(shell, statement->command) && (shell->pager = mx_pager_new()))
		return execute_paged(shell, statement, error);
	return execute(shell, statement, error);
}

bool mx_shell_run_line(MxShell *shell, const char *origin, const char *line)
{
	g_auto(MxStatement) statement = { 0 };
	g_autoptr(GError) error = NULL;

	if (mx_statement_parse(&statement, line, &error) &&
	    mx_shell_execute(shell, &statement, &error))
		return true;
	fflush(shell->frontend.output.file);
	mx_message_failure(origin, &statement, error);
	return false;
}

static bool execute_nested(MxFrontend *frontend, MxStatement *statement, GError **error)
{
	return mx_shell_execute(mx_shell_of(frontend), statement, error);
}

MxShell *mx_shell_new(void)
{
	MxShell *shell = g_new0(MxShell, 1);

	shell->frontend = (MxFrontend){
		.render = mx_render_text,
		.output = { .file = stdout },
		.execute = execute_nested,
		.run_script = mx_shell_run_script,
		.print = print,
		.redirect = redirect,
		.standard_output = standard_output,
		.open = mx_shell_open_instead,
		.add = mx_shell_add,
		.drop = mx_shell_drop,
		.align = mx_shell_align,
	};
	shell->warned = g_hash_table_new(NULL, NULL);
	return shell;
}

void mx_shell_free(MxShell *shell)
{
	if (!shell)
		return;
	mx_shell_close_output(shell, NULL);
	g_hash_table_unref(shell->warned);
	mx_analysis_free(shell->analysis);
	g_free(shell);
}
