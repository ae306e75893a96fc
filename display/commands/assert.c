/* Fails a batch in which a function passes a bound. */
#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/analysis/noise.h"
#include "display/commands/assertion.h"
#include "display/commands/command.h"
#include "display/commands/lookup.h"
#include "display/filter/pattern.h"
#include "display/query/sides.h"
#include "display/table/listing.h"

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
	[MX_MEASURE_VALUE] = "value",
	[MX_MEASURE_SHARE] = "share",
	[MX_MEASURE_GROWTH] = "growth",
	[MX_MEASURE_DIFFERENCE] = "difference",
};

typedef struct {
	MxAnalysis *analysis;
	const MxAssertion *assertion;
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

static Finding find(const AssertionCheck *check, const MxEntry *entry, unsigned side)
{
	const MxAssertion *assertion = check->assertion;
	const MxMetric *metric = &assertion->metric;
	const int64_t *totals = mx_tally_total(check->tally, 0);
	MxRow row = { entry->exclusive, entry->inclusive, totals, check->tally->sides.events };
	double unit = assertion->is_time ? MX_SECOND : 1;
	double value = (double)mx_row_value(&row, metric, side);
	double base = side ? (double)mx_row_value(&row, metric, 0) : NAN;
	Finding finding = { value / unit, base / unit, value / unit, false };

	if (assertion->measure == MX_MEASURE_SHARE)
		finding.measured =
			100 * value /
			(double)totals[mx_tally_index(check->tally, side, metric->event)];
	else if (assertion->measure == MX_MEASURE_GROWTH)
		finding.measured = value == base ? 0 : 100 * (value - base) / fabs(base);
	else if (assertion->measure == MX_MEASURE_DIFFERENCE)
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

static void append_finding(GString *text, const MxAssertion *assertion, const Finding *finding)
{
	const char *own_unit = assertion->is_time ? "s" : "";
	const char *unit =
		assertion->measure == MX_MEASURE_SHARE || assertion->measure == MX_MEASURE_GROWTH
			? "%"
			: own_unit;

	if (isnan(finding->measured)) {
		g_string_append(text, "has no value");
	} else if (isinf(finding->measured)) {
		append_amount(g_string_append(text, "went from 0 to "), finding->value, own_unit);
	} else if (mx_assertion_has_baseline(assertion)) {
		append_amount(g_string_append(text, "grew by "), finding->measured, unit);
		append_amount(g_string_append(text, ", from "), finding->baseline, own_unit);
		append_amount(g_string_append(text, " to "), finding->value, own_unit);
	} else {
		append_amount(g_string_append(text, "is "), finding->measured, unit);
	}
	g_string_append_printf(text, "; it must %s %s ",
			       mx_assertion_has_baseline(assertion) ? "grow by" : "be",
			       assertion->relation);
	append_amount(text, assertion->bound, unit);
}

static void check_side(AssertionCheck *check, const char *name, const MxEntry *entry, unsigned side)
{
	const MxAssertion *assertion = check->assertion;
	MxTable *table = check->table;
	Finding finding = find(check, entry, side);
	bool within = mx_assertion_admits(assertion, finding.measured);
	bool may_be_noise = mx_assertion_has_baseline(assertion) && !finding.significant &&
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
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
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
	g_auto(MxAssertion) assertion = { 0 };

	if (!mx_assertion_parse(&assertion, call, error))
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
	.required = 1,
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE | MX_COMMAND_JUDGES,
	.completion = MX_COMPLETE_FUNCTION,
	.run = run_assert,
};
