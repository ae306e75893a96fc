/* The commands that say what is compared, and that define metrics. */
#include <string.h>

#include "common/base/units.h"
#include "display/shell/shell.h"

#define MAX_NAME_BYTES 64
#define MAX_FORMULAS 256

static const char *const modes[] = { [MX_COMPARE_OFF] = "off",
				     [MX_COMPARE_ON] = "on",
				     [MX_COMPARE_DELTA] = "delta",
				     [MX_COMPARE_RATIO] = "ratio",
				     NULL };

static void warn_of_unequal_groups(MxAnalysis *analysis)
{
	const MxProfile *profile = analysis->profile;
	g_autofree unsigned *sizes = g_new0(unsigned, profile->group_count + 1);

	for (guint i = 0; i < profile->experiments->len; i++)
		sizes[((MxExperiment *)profile->experiments->pdata[i])->group - 1]++;
	for (uint32_t i = 1; i < profile->group_count; i++)
		if (sizes[i] != sizes[0])
			mx_analysis_warn(analysis, "%s is the sum of %u experiments, and %s of %u",
					 (char *)profile->group_names->pdata[0], sizes[0],
					 (char *)profile->group_names->pdata[i], sizes[i]);
}

static bool set_compare(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	int mode = mx_choice_find(modes, call->arguments[0], error);

	if (mode < 0)
		return false;
	if (mode != MX_COMPARE_OFF && analysis->compare == MX_COMPARE_OFF)
		warn_of_unequal_groups(analysis);
	analysis->compare = mode;
	return true;
}

const MxCommand mx_command_compare = {
	.name = "compare",
	.usage = "on|off|delta|ratio",
	.help = "Show experiments side by side, or how each differs from the first",
	.required = 1,
	.flags = MX_COMMAND_SETTING,
	.choices = modes,
	.generation = 2,
	.run = set_compare,
};

static bool is_selection(const MxCommand *command)
{
	return command && (g_str_equal(command->name, "filters") ||
			   g_str_has_suffix(command->name, "_select"));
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
	done = done && mx_shell_execute(call->shell, statement, error);
	if (!done) {
		MxCondition *refusal = mx_condition_new(sizeof(*refusal), "(failed)");

		refusal->prepare = refuse;
		if (is_selection(statement->command))
			mx_analysis_select(analysis, statement->command->name, NULL);
		mx_analysis_select(analysis, call->command->name, refusal);
	} else if (!mx_analysis_selected(analysis, statement->command->name)) {
		/* This keeps the same command's choice for the other side from holding here. */
		mx_analysis_select(analysis, statement->command->name,
				   mx_condition_new(sizeof(MxCondition), "all"));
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
	.required = 1,
	.flags = MX_COMMAND_REST,
	.completion = MX_COMPLETE_COMMAND,
	.generation = 2,
	.run = set_baseline,
};

static bool set_noise(MxCall *call, GError **error)
{
	static const MxUnit percent[] = { { "%", 10000 }, { NULL, 0 } };
	int64_t millionths = 0;

	if (!g_str_equal(call->arguments[0], "0") &&
	    !mx_parse_quantity(call->arguments[0], percent, &millionths))
		return mx_fail(error, MX_ERROR_USAGE, "expected a percentage, such as 5%%");
	call->analysis->noise = (double)millionths / 1e6;
	return true;
}

const MxCommand mx_command_noise = {
	.name = "noise",
	.usage = "PERCENT",
	.help = "Say by how much the machine's speed varies from run to run",
	.required = 1,
	.flags = MX_COMMAND_SETTING,
	.generation = 2,
	.run = set_noise,
};

static bool check_name(const MxAnalysis *analysis, const char *name, GError **error)
{
	static const char *const reserved[] = { "size",  "address", "name",    "delta", "ratio",
						"total", "of",      "default", NULL };
	g_autofree char *lower = g_ascii_strdown(name, -1);
	bool taken = g_strv_contains(reserved, lower);

	if (!g_ascii_isalpha(*name) || strlen(name) > MAX_NAME_BYTES ||
	    lower[strspn(lower, G_CSET_a_2_z G_CSET_DIGITS "_")])
		return mx_fail(error, MX_ERROR_USAGE,
			       "a name is a letter and up to %d more letters, digits and _",
			       MAX_NAME_BYTES - 1);
	for (guint i = 0; i < analysis->profile->events->len; i++)
		taken |= !g_ascii_strcasecmp(
			name, ((MxEventType *)analysis->profile->events->pdata[i])->name);
	if (taken)
		return mx_fail(error, MX_ERROR_USAGE, "'%s' already has a meaning", name);
	if (analysis->formulas->len >= MAX_FORMULAS && !mx_formulas_find(analysis->formulas, name))
		return mx_fail(error, MX_ERROR_USAGE, "at most %d metrics can be defined",
			       MAX_FORMULAS);
	return true;
}

static bool define_metric(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	/* An .mxrc serves experiments of every kind. */
	MxVocabulary vocabulary = { analysis->profile, analysis->formulas,
				    call->shell->settings_only ||
					    !analysis->profile->experiments->len };

	if (!check_name(analysis, call->arguments[0], error))
		return false;

	MxFormula *formula = mx_formula_parse(&vocabulary, call->arguments[0], call->arguments[1],
					      &call->fault, error);

	if (formula)
		mx_analysis_define_metric(analysis, formula);
	return formula;
}

const MxCommand mx_command_metric_define = {
	.name = "metric_define",
	.usage = "NAME FORMULA",
	.help = "Define a metric, as in metric_define own 'e.totalcpu / i.totalcpu'",
	.required = 2,
	.flags = MX_COMMAND_SETTING | MX_COMMAND_REST,
	.generation = 2,
	.run = define_metric,
};
