#include "display/invocation.h"

#include "common/base/array.h"
#include "display/shell/message.h"

static bool take_statement(MxInvocation *self, char ***words)
{
	g_autoptr(GError) error = NULL;
	MxStatement statement = { 0 };
	char **first = *words;
	bool taken = mx_statement_take(&statement, words, &error);

	g_array_append_val(self->statements, statement);
	mx_message_failure(NULL, &statement, error);
	while (taken && first < *words)
		g_ptr_array_add(self->words, *first++);
	return taken;
}

bool mx_invocation_read(MxInvocation *self, char **words)
{
	self->statements = mx_array_new(sizeof(MxStatement), (GDestroyNotify)mx_statement_clear);
	self->words = g_ptr_array_new_null_terminated(1, NULL, TRUE);
	self->paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
	for (bool only_paths = false; *words;) {
		if (only_paths || **words != '-') {
			g_ptr_array_add(self->paths, *words++);
		} else if (g_str_equal(*words, "--")) {
			only_paths = true;
			words++;
		} else if (self->takes_output && g_str_equal(*words, "-o")) {
			self->output = *++words;
			words += *words != NULL;
		} else if (!take_statement(self, &words)) {
			return false;
		}
	}
	return true;
}

static bool run_statement(MxShell *shell, MxStatement *statement)
{
	g_autoptr(GError) error = NULL;
	bool done = shell->frontend.quitting || mx_shell_execute(shell, statement, &error);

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

bool mx_statements_run(const GArray *statements, MxShell *shell)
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

void mx_invocation_clear(MxInvocation *self)
{
	g_clear_pointer(&self->statements, g_array_unref);
	g_clear_pointer(&self->words, g_ptr_array_unref);
	g_clear_pointer(&self->paths, g_ptr_array_unref);
}
