/* The columns and the order that the user has chosen. */
#include <string.h>

#include "common/base/error.h"
#include "display/query/analysis.h"
#include "display/query/ratios.h"

static MxVocabulary vocabulary_of(const MxAnalysis *analysis, bool any_event)
{
	return (MxVocabulary){ analysis->profile, analysis->formulas, any_event };
}

GArray *mx_analysis_metrics(const MxAnalysis *analysis)
{
	GArray *metrics = mx_metrics_available(analysis->profile);

	mx_metrics_insert_formulas(metrics, 2 * analysis->profile->events->len, analysis->formulas);
	return metrics;
}

static GArray *default_metrics(const MxAnalysis *analysis)
{
	MxVocabulary vocabulary = vocabulary_of(analysis, true);
	const char *fault;
	const char *text = analysis->default_metrics;
	g_autoptr(GArray) metrics = text && g_ascii_strcasecmp(text, "default")
					    ? mx_metrics_parse(&vocabulary, text, &fault, NULL)
					    : NULL;

	for (guint i = 0; metrics && i < metrics->len; i++)
		if (mx_metric_is_measured(&g_array_index(metrics, MxMetric, i)))
			return g_steal_pointer(&metrics);
	return mx_ratios_with_defaults(analysis->profile, analysis->formulas);
}

GArray *mx_analysis_parse_metrics(const MxAnalysis *analysis, const char *text, const char **fault,
				  GError **error)
{
	MxVocabulary vocabulary = vocabulary_of(analysis, false);

	return g_ascii_strcasecmp(text, "default")
		       ? mx_metrics_parse(&vocabulary, text, fault, error)
		       : default_metrics(analysis);
}

static void sort_by_first(MxAnalysis *analysis)
{
	analysis->sort = g_array_index(analysis->metrics, MxMetric, 0);
	analysis->sort_chosen = analysis->sort_reversed = false;
}

bool mx_analysis_choose_metrics(MxAnalysis *analysis, const char *text, const char **fault,
				GError **error)
{
	GArray *metrics = mx_analysis_parse_metrics(analysis, text, fault, error);

	if (!metrics)
		return false;
	g_array_unref(analysis->metrics);
	analysis->metrics = metrics;
	g_free(analysis->chosen_metrics);
	analysis->chosen_metrics = g_strdup(text);
	if (!mx_metrics_find(metrics, &analysis->sort))
		sort_by_first(analysis);
	return true;
}

/* Removes the last part of @text, if that is @word. */
static bool take_suffix(char *text, const char *word)
{
	char *dot = strrchr(text, '.');

	if (g_ascii_strcasecmp(dot ? dot + 1 : text, word))
		return false;
	*(dot ?: text) = '\0';
	return true;
}

bool mx_analysis_choose_sort(MxAnalysis *analysis, const char *text, const char **fault,
			     GError **error)
{
	bool reversed = *text == '-';
	g_autofree char *name = g_strdup(text + reversed);
	MxCompareMode by = take_suffix(name, "delta")   ? MX_COMPARE_DELTA
			   : take_suffix(name, "ratio") ? MX_COMPARE_RATIO
							: MX_COMPARE_OFF;
	char *dot = strrchr(name, '.');
	MxMetric metric = analysis->sort;
	guint64 side = 0;

	if (dot && g_ascii_string_to_unsigned(dot + 1, 10, 1, UINT16_MAX, &side, NULL))
		*dot = '\0';
	*fault = text + reversed;
	if (*name || by == MX_COMPARE_OFF) {
		const char *inside = name;
		g_autoptr(GArray) metrics =
			mx_analysis_parse_metrics(analysis, name, &inside, error);

		*fault += inside - name;
		if (!metrics)
			return false;
		metric = g_array_index(metrics, MxMetric, 0);
	} else if (!mx_metric_is_measured(&metric)) {
		g_autoptr(GArray) metrics = default_metrics(analysis);

		metric = g_array_index(metrics, MxMetric, 0);
	}
	if ((side || by != MX_COMPARE_OFF) && !mx_metric_is_measured(&metric))
		return mx_fail(error, MX_ERROR_USAGE, "that is the same on every side");
	if (side > MAX(analysis->profile->group_count, 2))
		return mx_fail(error, MX_ERROR_USAGE, "there is no side %u", (unsigned)side);
	analysis->sort = metric;
	analysis->sort_chosen |= *name != '\0';
	analysis->sort_reversed = reversed;
	analysis->sort_side = side;
	analysis->sort_by = by;
	return true;
}

void mx_analysis_define_metric(MxAnalysis *analysis, MxFormula *formula)
{
	MxFormula *known = mx_formulas_find(analysis->formulas, formula->name);

	if (!known) {
		g_ptr_array_add(analysis->formulas, formula);
		return;
	}
	/* The chosen metrics point to the known one. */
	MxFormula replaced = *known;

	*known = *formula;
	*formula = replaced;
	mx_formula_free(formula);
}

static void warn_of_loss(MxAnalysis *analysis, const char *command, const char *argument,
			 const GError *cause)
{
	g_assert(cause);
	mx_analysis_warn(analysis, "dropped '%s %s': %s", command, argument, cause->message);
}

static void inherit_sort(MxAnalysis *analysis, const MxAnalysis *old)
{
	g_autofree char *key = mx_metric_key(old->profile, &old->sort);
	g_autoptr(GError) error = NULL;
	const char *fault;

	sort_by_first(analysis);
	if (!mx_metric_equal(&old->sort, &g_array_index(old->metrics, MxMetric, 0)) &&
	    !mx_analysis_choose_sort(analysis, key, &fault, &error)) {
		warn_of_loss(analysis, "sort", key, error);
		return;
	}
	analysis->sort_chosen = old->sort_chosen;
	analysis->sort_reversed = old->sort_reversed;
	analysis->sort_side = old->sort_side;
	analysis->sort_by = old->sort_by;
}

void mx_analysis_inherit_metrics(MxAnalysis *analysis, MxAnalysis *old)
{
	const char *chosen = old->chosen_metrics ?: "default", *fault;
	g_autoptr(GError) error = NULL;

	/* They are copied, since the old order may be by one. */
	for (guint i = 0; i < old->formulas->len; i++) {
		const MxFormula *formula = old->formulas->pdata[i];

		if (!formula->is_ratio)
			mx_analysis_define_metric(analysis,
						  mx_formula_copy(formula, analysis->profile));
	}
	g_free(analysis->default_metrics);
	analysis->default_metrics = g_strdup(old->default_metrics);
	if (!mx_analysis_choose_metrics(analysis, chosen, &fault, &error)) {
		warn_of_loss(analysis, "metrics", chosen, error);
		mx_analysis_choose_metrics(analysis, "default", &fault, NULL);
	}
	inherit_sort(analysis, old);
}
