/* Fails a batch in which a function passes a bound. */
#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/analysis/claim.h"
#include "display/analysis/noise.h"
#include "display/commands/lookup.h"
#include "display/filter/pattern.h"
#include "display/query/sides.h"
#include "display/shell/shell.h"
#include "display/table/listing.h"

/* In the order of the cells that judge() adds. */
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
	const MxClaim *claim;
	const MxTally *tally;
	MxTable *table;
	char *failure; /* the first */
	unsigned failures;
} Trial;

/** Of one function on one side. Times are in seconds. */
typedef struct {
	double value, baseline, measured;
	bool significant;
} Finding;

static Finding find(const Trial *trial, const MxEntry *entry, unsigned side)
{
	const MxClaim *claim = trial->claim;
	const MxMetric *metric = &claim->metric;
	const int64_t *totals = mx_tally_total(trial->tally, 0);
	MxRow row = { entry->exclusive, entry->inclusive, totals, trial->tally->sides.events };
	double unit = claim->is_time ? MX_SECOND : 1;
	double value = (double)mx_row_value(&row, metric, side);
	double base = side ? (double)mx_row_value(&row, metric, 0) : NAN;
	Finding finding = { value / unit, base / unit, value / unit, false };

	if (claim->measure == MX_MEASURE_SHARE)
		finding.measured =
			100 * value /
			(double)totals[mx_tally_index(trial->tally, side, metric->event)];
	else if (claim->measure == MX_MEASURE_GROWTH)
		finding.measured = value == base ? 0 : 100 * (value - base) / fabs(base);
	else if (claim->measure == MX_MEASURE_DIFFERENCE)
		finding.measured = (value - base) / unit;
	if (metric->kind == MX_METRIC_EVENT)
		finding.significant = mx_difference_is_significant(
			trial->tally, mx_row_weights(&row, metric), side, metric->event);
	return finding;
}

static void append_amount(GString *text, double amount, const char *unit)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(digits, sizeof(digits), fabs(amount) < 1e4 ? "%.5g" : "%.15g",
			fabs(amount) < 1e4 ? amount : round(amount));
	g_string_append(g_string_append(text, digits), unit);
}

static void append_finding(GString *text, const MxClaim *claim, const Finding *finding)
{
	const char *own_unit = claim->is_time ? "s" : "";
	const char *unit = claim->measure == MX_MEASURE_SHARE || claim->measure == MX_MEASURE_GROWTH
				   ? "%"
				   : own_unit;

	if (isnan(finding->measured)) {
		g_string_append(text, "has no value");
	} else if (isinf(finding->measured)) {
		append_amount(g_string_append(text, "went from 0 to "), finding->value, own_unit);
	} else if (mx_claim_has_baseline(claim)) {
		append_amount(g_string_append(text, "grew by "), finding->measured, unit);
		append_amount(g_string_append(text, ", from "), finding->baseline, own_unit);
		append_amount(g_string_append(text, " to "), finding->value, own_unit);
	} else {
		append_amount(g_string_append(text, "is "), finding->measured, unit);
	}
	g_string_append_printf(text, "; it must %s %s ",
			       mx_claim_has_baseline(claim) ? "grow by" : "be", claim->relation);
	append_amount(text, claim->bound, unit);
}

static void judge_side(Trial *trial, const char *name, const MxEntry *entry, unsigned side)
{
	const MxClaim *claim = trial->claim;
	MxTable *table = trial->table;
	Finding finding = find(trial, entry, side);
	bool within = mx_claim_admits(claim, finding.measured);
	bool may_be_noise = mx_claim_has_baseline(claim) && !finding.significant &&
			    claim->metric.kind == MX_METRIC_EVENT;
	bool passed = within || (claim->excuses_noise && may_be_noise);
	g_autofree char *key = mx_metric_key(trial->analysis->profile, &claim->metric);
	g_autofree char *where = side ? mx_side_name(trial->analysis, side) : NULL;
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%s of %s%s%s ", key, name, where ? " in " : "", where ?: "");
	append_finding(text, claim, &finding);
	if (!within && may_be_noise)
		g_string_append(text, " (the difference may be noise)");
	if (!passed && !trial->failures++)
		trial->failure = g_strdup(text->str);
	mx_table_add_row(table, NULL);
	mx_table_add_printf(table, "%s: %s", passed ? "passed" : "FAILED", text->str);
	mx_table_add_text(table, name);
	mx_table_add_text(table, key);
	mx_table_add_text(table, where);
	mx_table_add_text(table, measures[claim->measure]);
	mx_table_add_real(table, finding.measured);
	mx_table_add_text(table, claim->relation);
	mx_table_add_real(table, claim->bound);
	mx_table_add_real(table, finding.value);
	mx_table_add_real(table, finding.baseline);
	mx_table_add_number(table, finding.significant);
	mx_table_add_number(table, passed);
}

/* The baseline is not on trial. */
static void judge(Trial *trial, const char *name, const MxEntry *entry)
{
	unsigned sides = trial->tally->sides.count;

	for (unsigned side = sides > 1; side < sides; side++)
		judge_side(trial, name, entry, side);
}

/* Overloads, and the like in several load objects, count together and each sample once. */
static bool judge_named(Trial *trial, MxCall *call, GError **error)
{
	g_autoptr(GArray) found = mx_call_find_functions(call, trial->claim->function, NULL, error);

	if (!found)
		return false;

	g_autofree uint32_t *classes =
		g_new0(uint32_t, call->analysis->profile->catalog->functions->len);

	for (guint i = 0; i < found->len; i++)
		classes[g_array_index(found, uint32_t, i)] = 1;

	g_autoptr(MxFlat) flat = mx_tally_flatten(trial->tally, classes, 2);
	MxEntry entry = classes[MX_FUNCTION_TOTAL] ? mx_entry_of_node(trial->tally, 0)
						   : mx_entry_of_class(flat, 1);

	judge(trial, trial->claim->function, &entry);
	return true;
}

static bool judge_matching(Trial *trial, const MxPattern *pattern, GError **error)
{
	MxAnalysis *analysis = trial->analysis;
	g_autoptr(MxFlat) flat =
		mx_tally_flatten(trial->tally, NULL, analysis->profile->catalog->functions->len);
	g_autoptr(GArray) entries = mx_listing_sorted_classes(
		&(MxListing){ analysis, MX_LISTING_FUNCTIONS, .tally = trial->tally }, flat);
	GError *failure = NULL;

	for (guint i = 0; i < entries->len && !failure; i++) {
		const MxEntry *entry = &g_array_index(entries, MxEntry, i);
		g_autofree char *name = mx_analysis_function_name(analysis, entry->item);

		if (mx_pattern_matches(pattern, name, &failure))
			judge(trial, name, entry);
	}
	if (!failure && !trial->table->rows->len)
		mx_fail(&failure, MX_ERROR_USAGE, "no selected function matches %.80s",
			trial->claim->function);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

static bool judge_all(Trial *trial, MxCall *call, GError **error)
{
	const char *subject = trial->claim->function;

	if (*subject != '/' || !g_str_has_suffix(subject + 1, "/"))
		return judge_named(trial, call, error);

	g_autofree char *regex = g_strndup(subject + 1, strlen(subject) - 2);
	MxPattern *pattern = mx_pattern_new(regex, false, error);
	bool done = pattern && judge_matching(trial, pattern, error);

	g_clear_pointer(&pattern, mx_pattern_free);
	return done;
}

/* With nothing recorded or selected, nearly any claim would hold. */
static bool check_evidence(const Trial *trial, GError **error)
{
	const MxTally *tally = trial->tally;

	for (unsigned side = 0; side < tally->sides.count; side++) {
		unsigned at = mx_tally_index(tally, side, trial->claim->metric.event);
		g_autofree char *name =
			tally->sides.count > 1 ? mx_side_name(trial->analysis, side) : NULL;

		if (!mx_tally_total(tally, 0)[at])
			return mx_fail(error, MX_ERROR_USAGE, "no samples are selected%s%s",
				       name ? " in " : "", name ?: "");
	}
	return true;
}

static bool run_assert(MxCall *call, GError **error)
{
	g_auto(MxClaim) claim = { 0 };

	if (!mx_claim_parse(&claim, call, error))
		return false;
	call->fault = NULL;

	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);
	g_autoptr(MxTable) table = mx_table_new(call->command->name, MX_LAYOUT_LINES);
	Trial trial = { call->analysis, &claim, tally, table, NULL, 0 };

	if (!tally || !check_evidence(&trial, error))
		return false;
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));

	bool judged = judge_all(&trial, call, error);
	g_autofree char *failure = trial.failure;

	call->fault = judged ? NULL : claim.function_at;
	if (!judged)
		return false;
	mx_shell_print(call->shell, table);
	if (trial.failures > 1)
		return mx_fail(error, MX_ERROR_USAGE, "%u assertions failed; the first: %s",
			       trial.failures, failure);
	return !failure || mx_fail(error, MX_ERROR_USAGE, "assertion failed: %s", failure);
}

const MxCommand mx_command_assert = {
	.name = "assert",
	.usage = "CLAIM",
	.help = "Fail unless a claim holds, such as parse < 2s, < 30% or grows < 10%",
	.required = 1,
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE | MX_COMMAND_JUDGES,
	.completion = MX_COMPLETE_FUNCTION,
	.generation = 2,
	.run = run_assert,
};
