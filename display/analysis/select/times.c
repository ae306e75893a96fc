#include "display/analysis/select/times.h"

#include <string.h>

#include "common/base/units.h"
#include "display/analysis/warmup/steady.h"

#define STEADY MX_NEVER

static bool read_time(const char *text, size_t length, int64_t *time, const char **fault)
{
	g_autofree char *word = g_strstrip(g_strndup(text, length));

	*fault = text;
	if (!g_ascii_strcasecmp(word, "steady"))
		*time = STEADY;
	else if (*word)
		return mx_parse_quantity(word, mx_time_units, time);
	return true;
}

static MxCondition *select_by_verdicts(MxAnalysis *analysis, int64_t start, int64_t end,
				       const char *text, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	/* What else is selected must not move it. */
	g_autoptr(GPtrArray) nothing = g_ptr_array_new();
	g_autoptr(GArray) verdicts = mx_verdicts_find_under(analysis, nothing, NULL, error);
	g_autofree MxWindow *windows = g_new(MxWindow, experiments->len);

	for (guint i = 0; verdicts && i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];
		int64_t steady = mx_verdicts_steady(verdicts, experiment);

		if (steady == MX_NEVER) {
			mx_fail(error, MX_ERROR_USAGE, "%s has no steady state; see 'warmup'",
				experiment->path);
			return NULL;
		}
		windows[i] = (MxWindow){ experiment, start == STEADY ? steady : start,
					 (end == STEADY ? steady : end) - 1, .number = 1 };
		if (windows[i].last < windows[i].first) {
			mx_fail(error, MX_ERROR_USAGE,
				"the range must end after it starts, and %s is steady from %.3f s",
				experiment->path, mx_seconds(steady));
			return NULL;
		}
	}
	return verdicts ? mx_condition_new_windows(windows, experiments->len, text) : NULL;
}

MxCondition *mx_time_range_parse(MxAnalysis *analysis, const char *text, const char **fault,
				 GError **error)
{
	const char *dash = strchr(text, '-');
	int64_t start = 0, end = INT64_MAX;

	*fault = text;
	if (!dash || !read_time(text, dash - text, &start, fault) ||
	    !read_time(dash + 1, strlen(dash + 1), &end, fault)) {
		mx_fail(error, MX_ERROR_USAGE,
			"expected times such as 2s-3.5s, 200ms-, steady- or all");
		return NULL;
	}
	if (start == STEADY || end == STEADY) {
		*fault = text;
		return select_by_verdicts(analysis, start, end, text, error);
	}
	if (end <= start) {
		mx_fail(error, MX_ERROR_USAGE, "the range must end after it starts");
		return NULL;
	}
	return mx_condition_new_window(start, end - 1, text);
}
