#include "display/shell/carry.h"

#include <string.h>

#include "display/shell/message.h"

#define EXPERIMENT_TOKENS "\\bEXP(GR)?ID\\b"
/* A token before IN and a name is about the name. */
#define RUN_TOKENS                                                                                 \
	"\\b(THRID|LWPID|JTHREAD|TID|PID|Samples|PHASE|GCEVENT_MAP)\\b(?!\\s+IN\\s+[a-z]+\\s*\\()"

static gboolean move_setting(void *attachment, void *state, void *context)
{
	GHashTable *attached = context;
	const MxAttachment *kind = attachment;
	void *fresh = g_hash_table_lookup(attached, attachment);

	if (!kind->is_setting)
		return FALSE;
	if (fresh)
		kind->free(fresh);
	g_hash_table_insert(attached, attachment, state);
	return TRUE;
}

static bool select_again(MxShell *shell, const MxCondition *condition, GError **error)
{
	MxCall call = { .command = mx_command_find(mx_commands, condition->owner, NULL),
			.frontend = &shell->frontend,
			.analysis = shell->analysis,
			.arguments = { condition->text } };

	return call.command->run(&call, error);
}

static bool has_stale_numbers(const MxCondition *condition, MxChange change)
{
	const MxCommand *command = mx_command_find(mx_commands, condition->owner, NULL);
	const char *text = condition->text;

	if (change == MX_CHANGE_ADDED)
		return false;
	if (command->completion == MX_COMPLETE_EXPRESSION)
		return g_regex_match_simple(change == MX_CHANGE_REPLACED ? EXPERIMENT_TOKENS
						    "|" RUN_TOKENS
									 : EXPERIMENT_TOKENS,
					    text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
	return command->flags & MX_COMMAND_NUMBERED && *text != '/' &&
	       (change == MX_CHANGE_REPLACED || strchr(text, ':'));
}

/* @prefix is what the user typed before the command. */
static void carry_condition(MxShell *shell, const MxCondition *condition, const char *prefix,
			    MxChange change)
{
	g_autofree char *typed = g_strconcat(prefix, condition->owner, " ", condition->text, NULL);
	g_autoptr(GError) error = NULL;

	if (has_stale_numbers(condition, change))
		mx_fail(&error, MX_ERROR_USAGE, "its numbers may now mean something else");
	else if (select_again(shell, condition, &error))
		mx_message("'%s' stays in force", typed);
	if (!error)
		return;
	mx_analysis_select(shell->analysis, condition->owner, NULL);
	mx_message("warning: dropped '%s': %s", typed, error->message);
}

/* These refer to nothing: what a failed command left to refuse reports, and a baseline's "all". */
static bool is_placeholder(const MxCondition *condition)
{
	return !condition->test &&
	       (g_str_equal(condition->text, "(failed)") || g_str_equal(condition->text, "all"));
}

static void carry_selection(MxShell *shell, const GPtrArray *old, const char *prefix,
			    MxChange change)
{
	for (guint i = 0; i < old->len; i++)
		if (is_placeholder(old->pdata[i]))
			g_ptr_array_add(shell->analysis->selection,
					mx_condition_share(old->pdata[i]));
		else
			carry_condition(shell, old->pdata[i], prefix, change);
}

void mx_shell_carry_over(MxShell *shell, MxAnalysis *old, MxChange change)
{
	MxAnalysis *analysis = shell->analysis;

	analysis->interrupt = old->interrupt;
	analysis->mode = old->mode;
	analysis->compare = old->compare;
	analysis->noise = old->noise;
	analysis->limit = old->limit;
	analysis->name_form = old->name_form;
	analysis->name_objects = old->name_objects;
	g_hash_table_foreach_steal(old->attached, move_setting, analysis->attached);
	mx_analysis_inherit_metrics(analysis, old);
	carry_selection(shell, old->baseline, "baseline ", change);
	g_ptr_array_extend_and_steal(analysis->baseline, g_steal_pointer(&analysis->selection));
	analysis->selection = g_ptr_array_new_with_free_func((GDestroyNotify)mx_condition_free);
	carry_selection(shell, old->selection, "", change);
}
