/* Fails a batch in which a function passes a bound. */
#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/analysis/noise.h"
#include "display/commands/command.h"
#include "display/commands/lookup.h"
#include "display/filter/pattern.h"
#include "display/query/sides.h"
#include "display/table/listing.h"

/* What an `assert` says: [METRIC of] FUNCTION [grows] RELATION BOUND [or noise] */

typedef enum {
	MEASURE_VALUE,      /* in seconds, if it is a time */
	MEASURE_SHARE,      /* percent of the total */
	MEASURE_GROWTH,     /* percent of the baseline's value */
	MEASURE_DIFFERENCE, /* from the baseline's value */
} AssertedMeasure;

typedef struct {
	MxMetric metric;
	char *function;          /* a name or /REGEX/ */
	const char *function_at; /* in the call's argument */
	AssertedMeasure measure;
	bool is_time; /* the metric is */
	char *relation;
	double bound;
	bool excuses_noise;
} Assertion;

static bool has_baseline(const Assertion *assertion)
{
	return assertion->measure == MEASURE_GROWTH || assertion->measure == MEASURE_DIFFERENCE;
}

/* The name of a function can hold any of these signs, so the relation is the last in the line. */
#define ASSERTION                                                                                  \
	"^\\s*+(?:(?<metric>[^\\s\"']++)\\s++of\\s++)?(?<function>.*?\\S)(?<grows>\\s++grows)?"    \
	"\\s*+(?<relation>[<>]=?)\\s*+(?<bound>[^\\s<>]++)(?<noise>\\s++or\\s++noise)?\\s*+$"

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

static bool read_metric(Assertion *assertion, const Words *words, GError **error)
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
	assertion->metric = g_array_index(metrics, MxMetric, metrics->len - 2);
	assertion->is_time =
		assertion->metric.kind == MX_METRIC_EVENT &&
		mx_event_is_time(analysis->profile->events->pdata[assertion->metric.event]);
	return true;
}

static bool read_bound(Assertion *assertion, const Words *words, GError **error)
{
	g_autofree char *text = g_match_info_fetch_named(words->match, "bound");
	bool grows = find_part(words, "grows");
	char *unit;
	int64_t time;

	words->call->fault = find_part(words, "bound");
	assertion->bound = g_ascii_strtod(text, &unit);
	assertion->measure = grows ? MEASURE_DIFFERENCE : MEASURE_VALUE;
	if (unit == text || !isfinite(assertion->bound))
		return mx_fail(error, MX_ERROR_USAGE, "expected a bound, such as 250ms or 10%%");
	if (*text == '+' && !grows)
		return mx_fail(error, MX_ERROR_USAGE,
			       "for growth over the baseline, write 'grows' after the function");
	if (g_str_equal(unit, "%")) {
		assertion->measure = grows ? MEASURE_GROWTH : MEASURE_SHARE;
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

static bool check_baseline(const Assertion *assertion, const Words *words, GError **error)
{
	MxCall *call = words->call;

	if (assertion->excuses_noise &&
	    (!has_baseline(assertion) || assertion->metric.kind != MX_METRIC_EVENT))
		return mx_call_fail(call, find_part(words, "bound"), error,
				    "'or noise' goes with the growth of a recorded metric");
	if (has_baseline(assertion) && mx_side_count(call->analysis) < 2)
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

/* Fills the zeroed @assertion from the argument of @call. Clear it even if this fails. */
static bool assertion_parse(Assertion *assertion, MxCall *call, GError **error)
{
	g_autoptr(GRegex) regex = g_regex_new(ASSERTION, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, call->arguments[0], 0, &match)) {
		mx_fail(error, MX_ERROR_USAGE,
			"expected a claim such as 'parse < 2s', 'parse < 30%%' or 'parse grows "
			"< 10%%'");
		return false;
	}

	Words words = { call, match };

	assertion->function = unquote(g_match_info_fetch_named(match, "function"));
	assertion->function_at = find_part(&words, "function");
	assertion->relation = g_match_info_fetch_named(match, "relation");
	assertion->excuses_noise = find_part(&words, "noise");
	return read_metric(assertion, &words, error) && read_bound(assertion, &words, error) &&
	       check_baseline(assertion, &words, error);
}

/* Whether @measured is within the bound. NAN is not. */
static bool assertion_admits(const Assertion *assertion, double measured)
{
	if (measured == assertion->bound)
		return assertion->relation[1] == '=';
	return *assertion->relation == '<' ? measured < assertion->bound
					   : measured > assertion->bound;
}

static void assertion_clear(Assertion *assertion)
{
	g_free(assertion->function);
	g_free(assertion->relation);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Assertion, assertion_clear)

/* In the order of the cells that check_side() adds. */
static const MxColumn columns[] = {
	{ .key = "result", .heading = "" },
	{ .key = "name" },
	{ .key = "metric" },
	{ .key = "side" },
	{ .key = "measure" },
	{ .key = "measured", .type = MX_COLUMN_REAL },
	{ .key = "relation" },
	{ .key = "bound", .type = MX_COLUMN_REAL },
	{ .key = "value", .type = MX_COLUMN_REAL },
	{ .key = "baseline", .type = MX_COLUMN_REAL },
	{ .key = "significant", .type = MX_COLUMN_FLAG },
	{ .key = "passed", .type = MX_COLUMN_FLAG },
};

static const char *const measures[] = {
	[MEASURE_VALUE] = "value",
	[MEASURE_SHARE] = "share",
	[MEASURE_GROWTH] = "growth",
	[MEASURE_DIFFERENCE] = "difference",
};

typedef struct {
	MxAnalysis *analysis;
	const Assertion *assertion;
	const MxTally *tally;
	MxTable *table;
	char *failure; /* the first */
	unsigned failures;
} AssertionCheck;

/** Of one function on one side. Times are in seconds. */
typedef struct {
	double value, baseline, measured;
	bool significant;
} Finding;

static Finding measure_side(const AssertionCheck *check, const MxEntry *entry, unsigned side)
{
	const Assertion *assertion = check->assertion;
	const MxMetric *metric = &assertion->metric;
	const int64_t *totals = mx_tally_total(check->tally, 0);
	MxRow row = { entry->exclusive, entry->inclusive, totals, check->tally->sides.events };
	double unit = assertion->is_time ? MX_SECOND : 1;
	double value = (double)mx_row_value(&row, metric, side);
	double base = side ? (double)mx_row_value(&row, metric, 0) : NAN;
	Finding finding = { value / unit, base / unit, value / unit, false };

	if (assertion->measure == MEASURE_SHARE)
		finding.measured =
			100 * value /
			(double)totals[mx_tally_index(check->tally, side, metric->event)];
	else if (assertion->measure == MEASURE_GROWTH)
		finding.measured = value == base ? 0 : 100 * (value - base) / fabs(base);
	else if (assertion->measure == MEASURE_DIFFERENCE)
		finding.measured = (value - base) / unit;
	if (metric->kind == MX_METRIC_EVENT)
		finding.significant = mx_difference_is_significant(
			check->tally, mx_row_weights(&row, metric), side, metric->event);
	return finding;
}

static void append_amount(GString *text, double amount, const char *unit)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(digits, sizeof(digits), fabs(amount) < 1e4 ? "%.5g" : "%.15g",
			fabs(amount) < 1e4 ? amount : round(amount));
	g_string_append(g_string_append(text, digits), unit);
}

static void append_finding(GString *text, const Assertion *assertion, const Finding *finding)
{
	const char *own_unit = assertion->is_time ? "s" : "";
	const char *unit =
		assertion->measure == MEASURE_SHARE || assertion->measure == MEASURE_GROWTH
			? "%"
			: own_unit;

	if (isnan(finding->measured)) {
		g_string_append(text, "has no value");
	} else if (isinf(finding->measured)) {
		append_amount(g_string_append(text, "went from 0 to "), finding->value, own_unit);
	} else if (has_baseline(assertion)) {
		append_amount(g_string_append(text, "grew by "), finding->measured, unit);
		append_amount(g_string_append(text, ", from "), finding->baseline, own_unit);
		append_amount(g_string_append(text, " to "), finding->value, own_unit);
	} else {
		append_amount(g_string_append(text, "is "), finding->measured, unit);
	}
	g_string_append_printf(text, "; it must %s %s ", has_baseline(assertion) ? "grow by" : "be",
			       assertion->relation);
	append_amount(text, assertion->bound, unit);
}

static void check_side(AssertionCheck *check, const char *name, const MxEntry *entry, unsigned side)
{
	const Assertion *assertion = check->assertion;
	MxTable *table = check->table;
	Finding finding = measure_side(check, entry, side);
	bool within = assertion_admits(assertion, finding.measured);
	bool may_be_noise = has_baseline(assertion) && !finding.significant &&
			    assertion->metric.kind == MX_METRIC_EVENT;
	bool passed = within || (assertion->excuses_noise && may_be_noise);
	g_autofree char *key = mx_metric_key(check->analysis->profile, &assertion->metric);
	g_autofree char *where = side ? mx_side_name(check->analysis, side) : NULL;
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%s of %s%s%s ", key, name, where ? " in " : "", where ?: "");
	append_finding(text, assertion, &finding);
	if (!within && may_be_noise)
		g_string_append(text, " (the difference may be noise)");
	if (!passed && !check->failures++)
		check->failure = g_strdup(text->str);
	mx_table_add_row(table, NULL);
	mx_table_add_printf(table, "%s: %s", passed ? "passed" : "FAILED", text->str);
	mx_table_add_text(table, name);
	mx_table_add_text(table, key);
	mx_table_add_text(table, where);
	mx_table_add_text(table, measures[assertion->measure]);
	mx_table_add_real(table, finding.measured);
	mx_table_add_text(table, assertion->relation);
	mx_table_add_real(table, assertion->bound);
	mx_table_add_real(table, finding.value);
	mx_table_add_real(table, finding.baseline);
	mx_table_add_number(table, finding.significant);
	mx_table_add_number(table, passed);
}

/* The baseline is not checked. */
static void check_sides(AssertionCheck *check, const char *name, const MxEntry *entry)
{
	unsigned sides = check->tally->sides.count;

	for (unsigned side = sides > 1; side < sides; side++)
		check_side(check, name, entry, side);
}

/* Overloads, and the like in several load objects, count together and each sample once. */
static bool check_named(AssertionCheck *check, MxCall *call, GError **error)
{
	g_autoptr(GArray) found =
		mx_call_find_functions(call, check->assertion->function, NULL, error);

	if (!found)
		return false;

	g_autofree uint32_t *classes =
		g_new0(uint32_t, call->analysis->profile->catalog->functions->len);

	for (guint i = 0; i < found->len; i++)
		classes[g_array_index(found, uint32_t, i)] = 1;

	g_autoptr(MxFlat) flat = mx_tally_flatten(check->tally, classes, 2);
	MxEntry entry = classes[MX_FUNCTION_TOTAL] ? mx_entry_of_node(check->tally, 0)
						   : mx_entry_of_class(flat, 1);

	check_sides(check, check->assertion->function, &entry);
	return true;
}

static bool check_matching(AssertionCheck *check, const MxPattern *pattern, GError **error)
{
	MxAnalysis *analysis = check->analysis;
	g_autoptr(MxFlat) flat =
		mx_tally_flatten(check->tally, NULL, analysis->profile->catalog->functions->len);
	g_autoptr(GArray) entries = mx_listing_sorted_classes(
		&(MxListing){ analysis, MX_LISTING_FUNCTIONS, .tally = check->tally }, flat);
	GError *failure = NULL;

	for (guint i = 0; i < entries->len && !failure; i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);
		g_autofree char *name = mx_analysis_function_name(analysis, entry->item);

		if (mx_pattern_matches(pattern, name, &failure))
			check_sides(check, name, entry);
	}
	if (!failure && !check->table->rows->len)
		mx_fail(&failure, MX_ERROR_USAGE, "no selected function matches %.80s",
			check->assertion->function);
	return mx_pass_on(failure, error);
}

static bool check_all(AssertionCheck *check, MxCall *call, GError **error)
{
	const char *function = check->assertion->function;

	if (*function != '/' || !g_str_has_suffix(function + 1, "/"))
		return check_named(check, call, error);

	g_autofree char *regex = g_strndup(function + 1, strlen(function) - 2);
	MxPattern *pattern = mx_pattern_new(regex, false, error);
	bool done = pattern && check_matching(check, pattern, error);

	g_clear_pointer(&pattern, mx_pattern_free);
	return done;
}

/* With nothing recorded or selected, nearly any assertion would hold. */
static bool check_evidence(const AssertionCheck *check, GError **error)
{
	const MxTally *tally = check->tally;

	for (unsigned side = 0; side < tally->sides.count; side++) {
		unsigned at = mx_tally_index(tally, side, check->assertion->metric.event);
		g_autofree char *name =
			tally->sides.count > 1 ? mx_side_name(check->analysis, side) : NULL;

		if (!mx_tally_total(tally, 0)[at])
			return mx_fail(error, MX_ERROR_USAGE, "no samples are selected%s%s",
				       name ? " in " : "", name ?: "");
	}
	return true;
}

static bool run_assert(MxCall *call, GError **error)
{
	g_auto(Assertion) assertion = { 0 };

	if (!assertion_parse(&assertion, call, error))
		return false;
	call->fault = NULL;

	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);
	g_autoptr(MxTable) table = mx_table_new(MX_LAYOUT_LINES);
	AssertionCheck check = { call->analysis, &assertion, tally, table, NULL, 0 };

	if (!tally || !check_evidence(&check, error))
		return false;
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));

	bool judged = check_all(&check, call, error);
	g_autofree char *failure = check.failure;

	call->fault = judged ? NULL : assertion.function_at;
	if (!judged)
		return false;
	call->frontend->print(call->frontend, call->command->name, table);
	if (check.failures > 1)
		return mx_fail(error, MX_ERROR_USAGE, "%u assertions failed; the first: %s",
			       check.failures, failure);
	return !failure || mx_fail(error, MX_ERROR_USAGE, "assertion failed: %s", failure);
}

const MxCommand mx_command_assert = {
	.name = "assert",
	.usage = "CLAIM",
	.help = "Fail unless a claim holds, such as parse < 2s, < 30% or grows < 10%",
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE | MX_COMMAND_JUDGES,
	.completion = MX_COMPLETE_FUNCTION,
	.run = run_assert,
};
