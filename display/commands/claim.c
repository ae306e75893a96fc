#include "display/commands/claim.h"

#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/query/sides.h"

/* The name of a function can hold any of these signs, so the relation is the last in the line. */
#define CLAIM                                                                                      \
	"^\\s*+(?:(?<metric>[^\\s\"']++)\\s++of\\s++)?(?<function>.*?\\S)(?<grows>\\s++grows)?"    \
	"\\s*+(?<relation>[<>]=?)\\s*+(?<bound>[^\\s<>]++)"                                        \
	"(?:\\s++or\\s++(?:(?<noise>noise)|(?<absent>absent))){0,2}\\s*+$"

typedef struct {
	MxCall *call;
	const GMatchInfo *match;
} Words;

/* Where the part with @name starts, or NULL if it was left out. */
static const char *find_part(const Words *words, const char *name)
{
	int start = -1;

	g_match_info_fetch_named_pos(words->match, name, &start, NULL);
	return start < 0 ? NULL : words->call->arguments[0] + start;
}

static bool read_metric(MxClaim *claim, const Words *words, GError **error)
{
	const MxAnalysis *analysis = words->call->analysis;
	g_autofree char *text = g_match_info_fetch_named(words->match, "metric");
	const char *fault;

	words->call->fault = find_part(words, "metric");

	g_autoptr(GArray) metrics = mx_analysis_parse_metrics(
		analysis, find_part(words, "metric") ? text : "totalcpu", &fault, error);

	if (!metrics)
		return false;
	if (strchr(text, ':') || !mx_metric_is_measured(&g_array_index(metrics, MxMetric, 0)) ||
	    !g_ascii_strcasecmp(text, "default"))
		return mx_fail(error, MX_ERROR_USAGE, "expected one metric, such as e.totalcpu");
	/* Without a flavour there are both, and the inclusive one is last before the name. */
	claim->metric = g_array_index(metrics, MxMetric, metrics->len - 2);
	claim->is_time = claim->metric.kind == MX_METRIC_EVENT &&
			 mx_event_is_time(analysis->profile->events->pdata[claim->metric.event]);
	return true;
}

static bool read_subject(MxClaim *claim, const Words *words, GError **error)
{
	claim->is_time = !g_ascii_strcasecmp(claim->function, "<Steady>");
	if (claim->is_time)
		claim->subject = MX_CLAIM_STEADY;
	else if (!g_ascii_strcasecmp(claim->function, "<Deoptimizations>"))
		claim->subject = MX_CLAIM_DEOPTIMIZATIONS;
	else
		return read_metric(claim, words, error);
	return !(find_part(words, "metric") || claim->excuses_noise || claim->excuses_absence) ||
	       mx_call_fail(words->call, claim->function_at, error,
			    "%s takes no metric, and no 'or noise' or 'or absent'",
			    claim->function);
}

static bool read_bound(MxClaim *claim, const Words *words, GError **error)
{
	g_autofree char *text = g_match_info_fetch_named(words->match, "bound");
	bool grows = find_part(words, "grows");
	char *unit;
	int64_t time;

	words->call->fault = find_part(words, "bound");
	claim->bound = g_ascii_strtod(text, &unit);
	claim->measure = grows ? MX_CLAIM_DIFFERENCE : MX_CLAIM_VALUE;
	if (unit == text || !isfinite(claim->bound))
		return mx_fail(error, MX_ERROR_USAGE, "expected a bound, such as 250ms or 10%%");
	if (*text == '+' && !grows)
		return mx_fail(error, MX_ERROR_USAGE,
			       "for growth over the baseline, write 'grows' after the function");
	if (g_str_equal(unit, "%")) {
		claim->measure = grows ? MX_CLAIM_GROWTH : MX_CLAIM_SHARE;
		if (!grows && claim->subject != MX_CLAIM_FUNCTION)
			return mx_fail(error, MX_ERROR_USAGE, "%s is no share of anything",
				       claim->function);
		return grows || claim->metric.kind == MX_METRIC_EVENT ||
		       mx_fail(error, MX_ERROR_USAGE,
			       "a defined metric has no share; give a number");
	}
	if (!claim->is_time)
		return !*unit ||
		       mx_fail(error, MX_ERROR_USAGE, "expected a number or a percentage");
	/* A bare 10 could be meant as seconds or as percent. */
	if ((!*unit && claim->bound != 0) ||
	    !mx_parse_quantity(text + (*text == '+' || *text == '-'), mx_time_units, &time))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected a time or a percentage, such as 2s, 250ms or 10%%");
	claim->bound = copysign(mx_seconds(time), claim->bound);
	return true;
}

static bool check_baseline(const MxClaim *claim, const Words *words, GError **error)
{
	MxCall *call = words->call;

	if (claim->excuses_noise &&
	    (!mx_claim_has_baseline(claim) || claim->metric.kind != MX_METRIC_EVENT))
		return mx_call_fail(call, find_part(words, "bound"), error,
				    "'or noise' goes with the growth of a recorded metric");
	if (mx_claim_has_baseline(claim) && mx_side_count(call->analysis) < 2)
		return mx_call_fail(
			call, find_part(words, "grows") + 1, error,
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

bool mx_claim_parse(MxClaim *claim, MxCall *call, GError **error)
{
	g_autoptr(GRegex) regex = g_regex_new(CLAIM, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, call->arguments[0], 0, &match)) {
		mx_fail(error, MX_ERROR_USAGE,
			"expected a claim such as 'parse < 2s', 'parse < 30%%' or 'parse grows "
			"< 10%%'");
		return false;
	}

	Words words = { call, match };

	claim->function = unquote(g_match_info_fetch_named(match, "function"));
	claim->function_at = find_part(&words, "function");
	claim->relation = g_match_info_fetch_named(match, "relation");
	claim->excuses_noise = find_part(&words, "noise");
	claim->excuses_absence = find_part(&words, "absent");
	return read_subject(claim, &words, error) && read_bound(claim, &words, error) &&
	       check_baseline(claim, &words, error);
}

bool mx_claim_admits(const MxClaim *claim, double measured)
{
	if (measured == claim->bound)
		return claim->relation[1] == '=';
	return *claim->relation == '<' ? measured < claim->bound : measured > claim->bound;
}

void mx_claim_clear(MxClaim *claim)
{
	g_free(claim->function);
	g_free(claim->relation);
}
