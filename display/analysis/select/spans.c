#include "display/analysis/select/spans.h"

#include "common/base/units.h"
#include "display/query/scan.h"
#include "display/query/spans.h"

#define NOTABLE_PART 20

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

/* Of the CPU time of the threads that have spans. */
typedef struct {
	MxCondition *condition;
	unsigned cpu_event;
	int64_t selected, undated;
} Shares;

static void add_shares(const MxThread *thread, const MxSample *samples, size_t count, void *context,
		       GError **failure)
{
	Shares *shares = context;

	for (const MxSample *sample = samples; sample < samples + count; sample++) {
		if (sample->event != shares->cpu_event)
			continue;
		if (shares->condition->test(shares->condition, thread, sample, failure))
			shares->selected += sample->weight;
		else if (sample->cpu < 0)
			shares->undated += sample->weight;
	}
}

/* Takes @taken, which is NULL after a failure. */
static MxCondition *warn_of_undated(MxAnalysis *analysis, MxCondition *taken, GError **error)
{
	g_autoptr(MxCondition) condition = taken;
	const GPtrArray *threads = analysis->profile->threads;
	Shares shares = { condition, mx_profile_cpu_event(analysis->profile), 0, 0 };

	for (guint i = 0; condition && i < threads->len; i++) {
		const MxThread *thread = threads->pdata[i];

		if (thread->spans &&
		    !mx_scan_thread(analysis, thread, condition->reach.first, condition->reach.last,
				    add_shares, &shares, error))
			return NULL;
	}
	if (shares.undated > shares.selected / NOTABLE_PART)
		mx_analysis_warn(analysis,
				 "span_select leaves out %.3f s of those threads' <Kernel> and "
				 "<Unsampled> time, "
				 "which may have been in the spans",
				 mx_seconds(shares.undated));
	return g_steal_pointer(&condition);
}

static MxCondition *parse(MxAnalysis *analysis, const char *text, const char **fault,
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

MxCondition *mx_span_selection_parse(MxAnalysis *analysis, const char *text, const char **fault,
				     GError **error)
{
	return warn_of_undated(analysis, parse(analysis, text, fault, error), error);
}
