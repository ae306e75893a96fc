/* The commands that choose, define and sort by metrics. */
#include <string.h>

#include "display/commands/command.h"

#define MAX_NAME_BYTES 64
#define MAX_FORMULAS 256

static bool set_metrics(MxCall *call, GError **error)
{
	return mx_analysis_choose_metrics(call->analysis, call->arguments[0], &call->fault, error);
}

const MxCommand mx_command_metrics = {
	.section = "Settings",
	.name = "metrics",
	.usage = "LIST|default",
	.help = "Choose the columns, as in e.%totalcpu:i.%totalcpu:name",
	.flags = MX_COMMAND_SETTING,
	.run = set_metrics,
};

static bool set_default_metrics(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(GError) lack = NULL;
	g_autoptr(GArray) all =
		mx_analysis_parse_metrics(analysis, call->arguments[0], &call->fault, &lack);

	if (!all && !mx_call_is_for_any_experiment(call))
		mx_analysis_warn(analysis, "%s", lack->message);
	g_free(analysis->default_metrics);
	analysis->default_metrics = g_strdup(call->arguments[0]);
	if (!mx_analysis_choose_metrics(analysis, "default", &call->fault, error))
		return false;
	return mx_analysis_choose_sort(analysis, "default", &call->fault, error);
}

const MxCommand mx_command_dmetrics = {
	.name = "dmetrics",
	.usage = "LIST",
	.help = "Choose the default columns, of which those that were recorded are shown",
	.flags = MX_COMMAND_SETTING,
	.run = set_default_metrics,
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
	MxVocabulary vocabulary = { analysis->profile, analysis->formulas,
				    mx_call_is_for_any_experiment(call) };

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
	.flags = MX_COMMAND_SETTING | MX_COMMAND_REST,
	.run = define_metric,
};

static bool set_sort(MxCall *call, GError **error)
{
	return mx_analysis_choose_sort(call->analysis, call->arguments[0], &call->fault, error);
}

const MxCommand mx_command_sort = {
	.name = "sort",
	.usage = "[-]METRIC|delta|ratio",
	.help = "Sort rows by a metric; a minus reverses the order",
	.flags = MX_COMMAND_SETTING,
	.run = set_sort,
};
