#include "display/commands/statement.h"

static bool is_selection(const MxCommand *command)
{
	return command && command->flags & MX_COMMAND_SELECTS;
}

static bool refuse(G_GNUC_UNUSED MxCondition *condition, G_GNUC_UNUSED MxAnalysis *analysis,
		   GError **error)
{
	return mx_fail(error, MX_ERROR_USAGE,
		       "the last 'baseline' failed; give it again, or lift it with 'baseline off'");
}

/* Runs @statement on the baseline's conditions in place of the selection's. */
static bool select_baseline(MxCall *call, MxStatement *statement, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	GPtrArray *selection = analysis->selection;
	bool done = mx_statement_parse(statement, call->arguments[0], error);

	if (done && !is_selection(statement->command)) {
		statement->fault = 0;
		done = mx_fail(error, MX_ERROR_USAGE,
			       "expected 'off' or a selection, such as 'time_select 0-2s'");
	}
	analysis->selection = analysis->baseline;
	mx_analysis_select(analysis, call->command->name, NULL);
	done = done && call->frontend->execute(call->frontend, statement, error);
	if (!done) {
		MxCondition *refusal = mx_condition_new(sizeof(*refusal), "(failed)");

		refusal->prepare = refuse;
		if (is_selection(statement->command))
			mx_analysis_select(analysis, statement->command->name, NULL);
		mx_analysis_select(analysis, call->command->name, refusal);
	} else if (!mx_analysis_selected(analysis, statement->command->name)) {
		/* This keeps the same command's choice for the other side from holding here. */
		MxCondition *all = mx_condition_new(sizeof(*all), "all");

		all->chooses_times = statement->command->flags & MX_COMMAND_OF_TIME;
		mx_analysis_select(analysis, statement->command->name, all);
	}
	analysis->selection = selection;
	return done;
}

static bool set_baseline(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_auto(MxStatement) statement = { 0 };

	if (!g_ascii_strcasecmp(call->arguments[0], "off")) {
		g_ptr_array_set_size(analysis->baseline, 0);
		return true;
	}
	if (analysis->compare == MX_COMPARE_OFF)
		analysis->compare = MX_COMPARE_ON;
	if (!select_baseline(call, &statement, error)) {
		call->fault =
			call->arguments[0] + (statement.fault == SIZE_MAX ? 0 : statement.fault);
		return false;
	}
	if (analysis->profile->group_count > 1)
		mx_analysis_warn(analysis, "the sides are now selections, each from the sum of all "
					   "experiments");
	return true;
}

const MxCommand mx_command_baseline = {
	.name = "baseline",
	.usage = "SELECTION|off",
	.help = "Compare the selection with another, as in baseline mark_select first",
	.flags = MX_COMMAND_REST,
	.completion = MX_COMPLETE_COMMAND,
	.run = set_baseline,
};
