#include "display/commands/assertion.h"

#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/query/sides.h"

/* The name of a function can hold any of these signs, so the relation is the last in the line. */
#define ASSERTION                                                                                  \
	"^\\s*+(?:(?<metric>[^\\s\"']++)\\s++of\\s++)?(?<function>.*?\\S)(?<grows>\\s++grows)?"    \
	"\\s*+(?<relation>[<>]=?)\\s*+(?<bound>[^\\s<>]++)(?<noise>\\s++or\\s++noise)?\\s*+$"

typedef struct {
	MxCall *call;
	const GMatchInfo *match;
} Words;

/* Where the part with @name starts, or NULL if it was left out. */
static const char *find(const Words *words, const char *name)
{
	int start = -1;

	g_match_info_fetch_named_pos(words->match, name, &start, NULL);
	return start < 0 ? NULL : words->call->arguments[0] + start;
}

static bool read_metric(MxAssertion *assertion, const Words *words, GError **error)
{
	const MxAnalysis *analysis = words->call->analysis;
	g_autofree char *text = g_match_info_fetch_named(words->match, "metric");
	const char *fault;

	words->call->fault = find(words, "metric");

	g_autoptr(GArray) metrics = mx_analysis_parse_metrics(
		analysis, find(words, "metric") ? text : "totalcpu", &fault, error);

	if (!metrics)
		return false;
	if (strchr(text, ':') || !mx_metric_is_measured(&g_array_index(metrics, MxMetric, 0)) ||
	    !g_ascii_strcasecmp(text, "default"))
		return mx_fail(error, MX_ERROR_USAGE, "expected one metric, such as e.totalcpu");
	/* Without a flavour there are both, and the inclusive one is last before the name. */
	assertion->metric = g_array_index(metrics, MxMetric, metrics->len - 2);
	assertion->is_time =
		assertion->metric.kind == MX_METRIC_EVENT &&
		mx_event_is_time(analysis->profile->events->pdata[assertion->metric.event]);
	return true;
}

static bool read_bound(MxAssertion *assertion, const Words *words, GError **error)
{
	g_autofree char *text = g_match_info_fetch_named(words->match, "bound");
	bool grows = find(words, "grows");
	char *unit;
	int64_t time;

	words->call->fault = find(words, "bound");
	assertion->bound = g_ascii_strtod(text, &unit);
	assertion->measure = grows ? MX_MEASURE_DIFFERENCE : MX_MEASURE_VALUE;
	if (unit == text || !isfinite(assertion->bound))
		return mx_fail(error, MX_ERROR_USAGE, "expected a bound, such as 250ms or 10%%");
	if (*text == '+' && !grows)
		return mx_fail(error, MX_ERROR_USAGE,
			       "for growth over the baseline, write 'grows' after the function");
	if (g_str_equal(unit, "%")) {
		assertion->measure = grows ? MX_MEASURE_GROWTH : MX_MEASURE_SHARE;
		return grows || assertion->metric.kind == MX_METRIC_EVENT ||
		       mx_fail(error, MX_ERROR_USAGE,
			       "a defined metric has no share; give a number");
	}
	if (!assertion->is_time)
		return !*unit ||
		       mx_fail(error, MX_ERROR_USAGE, "expected a number or a percentage");
	/* A bare 10 could be meant as seconds or as percent. */
	if ((!*unit && assertion->bound != 0) ||
	    !mx_parse_quantity(text + (*text == '+' || *text == '-'), mx_time_units, &time))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected a time or a percentage, such as 2s, 250ms or 10%%");
	assertion->bound = copysign(mx_seconds(time), assertion->bound);
	return true;
}

static bool check_baseline(const MxAssertion *assertion, const Words *words, GError **error)
{
	MxCall *call = words->call;

	if (assertion->excuses_noise &&
	    (!mx_assertion_has_baseline(assertion) || assertion->metric.kind != MX_METRIC_EVENT))
		return mx_call_fail(call, find(words, "bound"), error,
				    "'or noise' goes with the growth of a recorded metric");
	if (mx_assertion_has_baseline(assertion) && mx_side_count(call->analysis) < 2)
		return mx_call_fail(
			call, find(words, "grows") + 1, error,
			"growth needs a baseline: 'compare on' with two experiments, or "
			"'baseline'");
	return true;
}

/* A name may be quoted, and so keep a word that has a meaning here. */
static char *unquote(char *name)
{
	size_t length = strlen(name);

	if (length > 2 && strchr("\"'", *name) && name[length - 1] == *name) {
		memmove(name, name + 1, length - 2);
		name[length - 2] = '\0';
	}
	return name;
}

bool mx_assertion_parse(MxAssertion *assertion, MxCall *call, GError **error)
{
	g_autoptr(GRegex) regex = g_regex_new(ASSERTION, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, call->arguments[0], 0, &match))
		return mx_fail(
			error, MX_ERROR_USAGE,
			"expected a claim such as 'parse < 2s', 'parse < 30%%' or 'parse grows "
			"< 10%%'");

	Words words = { call, match };

	assertion->function = unquote(g_match_info_fetch_named(match, "function"));
	assertion->function_at = find(&words, "function");
	assertion->relation = g_match_info_fetch_named(match, "relation");
	assertion->excuses_noise = find(&words, "noise");
	return read_metric(assertion, &words, error) && read_bound(assertion, &words, error) &&
	       check_baseline(assertion, &words, error);
}

bool mx_assertion_admits(const MxAssertion *assertion, double measured)
{
	if (measured == assertion->bound)
		return assertion->relation[1] == '=';
	return *assertion->relation == '<' ? measured < assertion->bound
					   : measured > assertion->bound;
}

void mx_assertion_clear(MxAssertion *assertion)
{
	g_free(assertion->function);
	g_free(assertion->relation);
}
