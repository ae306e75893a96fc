/* Fails a batch in which a function, or a JVM's warming up, passes a bound. */
#include <math.h>
#include <string.h>

#include "common/base/units.h"
#include "display/analysis/compilations.h"
#include "display/analysis/noise.h"
#include "display/analysis/warmup/steady.h"
#include "display/commands/claim.h"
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
	[MX_CLAIM_VALUE] = "value",
	[MX_CLAIM_SHARE] = "share",
	[MX_CLAIM_GROWTH] = "growth",
	[MX_CLAIM_DIFFERENCE] = "difference",
};

typedef struct {
	MxAnalysis *analysis;
	const MxClaim *claim;
	const MxTally *tally;
	MxTable *table;
	char *failure; /* the first */
	unsigned failures;
} ClaimCheck;

/** Of one function on one side. Times are in seconds. */
typedef struct {
	double value, baseline, measured;
	bool significant;
	bool is_absent; /* it has no samples */
} Finding;

static double growth(const MxClaim *claim, double value, double base)
{
	if (claim->measure == MX_CLAIM_DIFFERENCE)
		return value - base;
	return value == base ? 0 : 100 * (value - base) / fabs(base);
}

static Finding measure_side(const ClaimCheck *check, const MxEntry *entry, unsigned side)
{
	const MxClaim *claim = check->claim;
	const MxMetric *metric = &claim->metric;
	const int64_t *totals = mx_tally_total(check->tally, 0);
	MxRow row = { entry->exclusive, entry->inclusive, totals, check->tally->sides.events };
	double unit = claim->is_time ? MX_SECOND : 1;
	double value = (double)mx_row_value(&row, metric, side);
	double base = side ? (double)mx_row_value(&row, metric, 0) : NAN;
	Finding finding = { value / unit, base / unit, value / unit, .is_absent = value == 0 };

	if (claim->measure == MX_CLAIM_SHARE)
		finding.measured =
			100 * value /
			(double)totals[mx_tally_index(check->tally, side, metric->event)];
	else if (mx_claim_has_baseline(claim))
		finding.measured = growth(claim, value, base) /
				   (claim->measure == MX_CLAIM_DIFFERENCE ? unit : 1);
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

static void append_finding(GString *text, const MxClaim *claim, const Finding *finding)
{
	const char *own_unit = claim->is_time ? "s" : "";
	const char *unit = claim->measure == MX_CLAIM_SHARE || claim->measure == MX_CLAIM_GROWTH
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

static void judge(ClaimCheck *check, const char *name, Finding finding, unsigned side)
{
	const MxClaim *claim = check->claim;
	MxTable *table = check->table;
	bool is_function = claim->subject == MX_CLAIM_FUNCTION;
	bool is_excused = claim->excuses_absence && finding.is_absent;
	bool within = mx_claim_admits(claim, finding.measured);
	bool may_be_noise = is_function && mx_claim_has_baseline(claim) && !finding.significant &&
			    claim->metric.kind == MX_METRIC_EVENT;
	bool passed = within || is_excused || (claim->excuses_noise && may_be_noise);
	g_autofree char *key =
		is_function ? mx_metric_key(check->analysis->profile, &claim->metric) : NULL;
	g_autofree char *where = side ? mx_side_name(check->analysis, side) : NULL;
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%s%s%s%s%s ", key ?: "", key ? " of " : "", name,
			where ? " in " : "", where ?: "");
	if (is_excused)
		g_string_append(text, "is absent");
	else
		append_finding(text, claim, &finding);
	if (!within && !is_excused && may_be_noise)
		g_string_append(text, " (the difference may be noise)");
	if (!passed && !check->failures++)
		check->failure = g_strdup(text->str);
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

/* The baseline is not checked. Without an @entry, no sample has the function. */
static void check_sides(ClaimCheck *check, const char *name, const MxEntry *entry)
{
	unsigned sides = check->tally->sides.count;

	for (unsigned side = sides > 1; side < sides; side++)
		judge(check, name,
		      entry ? measure_side(check, entry, side)
			    : (Finding){ 0, NAN, NAN, .is_absent = true },
		      side);
}

/* Overloads, and the like in several load objects, count together and each sample once. */
static bool check_named(ClaimCheck *check, MxCall *call, GError **error)
{
	GError *failure = NULL;
	g_autoptr(GArray) found =
		mx_call_find_functions(call, check->claim->function, NULL, &failure);

	if (check->claim->excuses_absence && g_error_matches(failure, MX_ERROR, MX_ERROR_USAGE)) {
		g_clear_error(&failure);
		check_sides(check, check->claim->function, NULL);
	}
	if (!found)
		return mx_pass_on(failure, error);

	g_autofree uint32_t *classes =
		g_new0(uint32_t, call->analysis->profile->catalog->functions->len);

	for (guint i = 0; i < found->len; i++)
		classes[g_array_index(found, uint32_t, i)] = 1;

	g_autoptr(MxFlat) flat = mx_tally_flatten(check->tally, classes, 2);
	MxEntry entry = classes[MX_FUNCTION_TOTAL] ? mx_entry_of_node(check->tally, 0)
						   : mx_entry_of_class(flat, 1);

	check_sides(check, check->claim->function, &entry);
	return true;
}

static bool check_matching(ClaimCheck *check, const MxPattern *pattern, GError **error)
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
	if (!failure && !check->table->rows->len && check->claim->excuses_absence)
		check_sides(check, check->claim->function, NULL);
	if (!failure && !check->table->rows->len)
		mx_fail(&failure, MX_ERROR_USAGE, "no selected function matches %.80s",
			check->claim->function);
	return mx_pass_on(failure, error);
}

static bool check_all(ClaimCheck *check, MxCall *call, GError **error)
{
	const char *function = check->claim->function;

	if (*function != '/' || !g_str_has_suffix(function + 1, "/"))
		return check_named(check, call, error);

	g_autofree char *regex = g_strndup(function + 1, strlen(function) - 2);
	MxPattern *pattern = mx_pattern_new(regex, false, error);
	bool done = pattern && check_matching(check, pattern, error);

	g_clear_pointer(&pattern, mx_pattern_free);
	return done;
}

/* With nothing recorded or selected, nearly any assertion would hold. */
static bool check_evidence(const ClaimCheck *check, GError **error)
{
	const MxTally *tally = check->tally;

	for (unsigned side = 0; side < tally->sides.count; side++) {
		unsigned at = mx_tally_index(tally, side, check->claim->metric.event);
		g_autofree char *name =
			tally->sides.count > 1 ? mx_side_name(check->analysis, side) : NULL;

		if (!mx_tally_total(tally, 0)[at])
			return mx_fail(error, MX_ERROR_USAGE, "no samples are selected%s%s",
				       name ? " in " : "", name ?: "");
	}
	return true;
}

static bool check_functions(ClaimCheck *check, MxCall *call, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_stacks(call->analysis, error);

	check->tally = tally;
	if (!tally || !check_evidence(check, error))
		return false;
	call->fault = check->claim->function_at;
	return check_all(check, call, error);
}

/* Adds to @values (double) that of one side. */
static bool measure_steady(MxAnalysis *analysis, G_GNUC_UNUSED const char *side, void *values,
			   GError **error)
{
	g_autoptr(GArray) verdicts = mx_verdicts_find(analysis, NULL, error);
	int64_t steady = verdicts ? mx_verdicts_steady(verdicts, NULL) : MX_NEVER;

	g_array_append_vals(values, &(double){ steady == MX_NEVER ? NAN : mx_seconds(steady) }, 1);
	return verdicts;
}

static bool count_deoptimizations(MxAnalysis *analysis, G_GNUC_UNUSED const char *side,
				  void *values, GError **error)
{
	g_autoptr(GArray) moments = mx_deoptimizations_select(analysis, error);
	g_autoptr(GArray) stacks = moments ? mx_query_cpu_of_stacks(analysis, error) : NULL;

	g_array_append_vals(values, &(double){ moments ? moments->len : 0 }, 1);
	return stacks && (stacks->len || mx_fail(error, MX_ERROR_USAGE, "no samples are selected"));
}

static bool check_warmup(ClaimCheck *check, GError **error)
{
	const MxClaim *claim = check->claim;
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(double));

	if (!mx_sides_visit(check->analysis,
			    claim->subject == MX_CLAIM_STEADY ? measure_steady
							      : count_deoptimizations,
			    all, error))
		return false;

	const double *values = (const double *)all->data;

	for (unsigned side = all->len > 1; side < all->len; side++)
		judge(check, claim->function,
		      (Finding){ values[side], side ? values[0] : NAN,
				 .measured = mx_claim_has_baseline(claim)
						     ? growth(claim, values[side], values[0])
						     : values[side] },
		      side);
	return true;
}

static bool run_assert(MxCall *call, GError **error)
{
	g_auto(MxClaim) claim = { 0 };

	if (!mx_claim_parse(&claim, call, error))
		return false;
	call->fault = NULL;

	g_autoptr(MxTable) table = mx_table_new(MX_LAYOUT_LINES);
	ClaimCheck check = { call->analysis, &claim, .table = table };

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));

	bool judged = claim.subject == MX_CLAIM_FUNCTION ? check_functions(&check, call, error)
							 : check_warmup(&check, error);
	g_autofree char *first = check.failure;

	if (!judged)
		return false;
	call->fault = NULL;
	call->frontend->print(call->frontend, call->command->name, table);
	if (!first)
		return true;

	g_autofree char *failure = check.failures > 1
					   ? g_strdup_printf("%u assertions failed; the first: %s",
							     check.failures, first)
					   : g_strconcat("assertion failed: ", first, NULL);

	if (!call->frontend->keeps_going)
		return mx_fail(error, MX_ERROR_USAGE, "%s", failure);
	call->frontend->has_failed_claim = true;
	mx_analysis_warn(call->analysis, "%s", failure);
	return true;
}

const MxCommand mx_command_assert = {
	.name = "assert",
	.usage = "CLAIM",
	.help = "Fail unless a claim holds, such as parse < 2s, < 30% or grows < 10%",
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE | MX_COMMAND_JUDGES,
	.completion = MX_COMPLETE_FUNCTION,
	.run = run_assert,
};

static const char *const switches[] = { "off", "on", NULL };

static bool set_keep_going(MxCall *call, GError **error)
{
	int choice = mx_choice_find(switches, call->arguments[0], error);

	if (choice >= 0)
		call->frontend->keeps_going = choice;
	return choice >= 0;
}

const MxCommand mx_command_keep_going = {
	.name = "keep_going",
	.usage = "on|off",
	.help = "Run on after a failed claim, and still end with status 1",
	.flags = MX_COMMAND_SETTING,
	.choices = switches,
	.run = set_keep_going,
};
