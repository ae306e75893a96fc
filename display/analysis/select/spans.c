#include "display/analysis/select/spans.h"

#include "common/base/units.h"
#include "display/query/spans.h"

static bool find_name(const MxProfile *profile, const char *text, size_t length, guint *name)
{
	g_autofree char *word = g_strstrip(g_strndup(text, length));
	size_t size = strlen(word);

	if (g_ptr_array_find_with_equal_func(profile->span_names, word, g_str_equal, name))
		return true;
	if (size < 2 || !strchr("'\"", *word) || word[size - 1] != *word)
		return false;
	word[size - 1] = '\0';
	return g_ptr_array_find_with_equal_func(profile->span_names, word + 1, g_str_equal, name);
}

static bool read_duration(const char *text, int64_t *duration)
{
	g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
	g_autofree char *joined = g_strjoinv("", words);

	return mx_parse_quantity(joined, mx_time_units, duration);
}

static bool has_waits(const MxProfile *profile)
{
	for (guint i = 0; i < profile->experiments->len; i++)
		if (((const MxExperiment *)profile->experiments->pdata[i])->has_waits)
			return true;
	return false;
}

MxCondition *mx_span_selection_parse(MxAnalysis *analysis, const char *text, const char **fault,
				     GError **error)
{
	const char *sign = text + strlen(text);
	int64_t duration = 0;
	guint name;

	if (!mx_spans_read(analysis, error))
		return NULL;
	if (find_name(analysis->profile, text, sign - text, &name))
		return mx_span_condition(analysis, name, 0, INT64_MAX, text, error);
	while (sign > text && *sign != '<' && *sign != '>')
		sign--;
	*fault = text;
	if (sign == text || !find_name(analysis->profile, text, sign - text, &name)) {
		mx_fail(error, MX_ERROR_USAGE, "no span has that name; 'spans' lists them");
		return NULL;
	}
	if (!read_duration(sign + 1, &duration)) {
		*fault = sign + 1;
		mx_fail(error, MX_ERROR_USAGE, "expected a duration such as 50ms");
		return NULL;
	}
	*fault = NULL;
	if (*sign == '<')
		return mx_span_condition(analysis, name, 0, duration - 1, text, error);
	if (!has_waits(analysis->profile))
		mx_analysis_warn(analysis,
				 "only the CPU time of slow spans is known; record with -w "
				 "on to see where they waited");
	return mx_span_condition(analysis, name, MIN(duration, INT64_MAX - 1) + 1, INT64_MAX, text,
				 error);
}
