#include "display/table/runs.h"

#include <math.h>

#include "common/base/units.h"
#include "display/table/format.h"

#define SIGNIFICANCE 0.05
/* With fewer, no difference could reach that. */
#define LEAST_PAIRS 16

static MxNumeral spell(MxRunMeasure measure, int64_t value)
{
	MxNumeral numeral = { "never" };

	if (measure == MX_RUN_SPAN)
		return mx_format_duration(value);
	if (value != INT64_MAX)
		g_snprintf(numeral.text, sizeof(numeral.text), "%.3f s", mx_seconds(value));
	return numeral;
}

static int64_t number_at(const GArray *values, guint index)
{
	int64_t value = g_array_index(values, int64_t, index);

	return value == INT64_MAX ? MX_NO_NUMBER : value;
}

static bool is_comparable(const MxRuns *runs, const MxRuns *baseline, MxRunMeasure measure)
{
	return baseline && baseline->group != runs->group &&
	       (measure != MX_RUN_SPAN || (runs->span && runs->span == baseline->span));
}

static void add_comparison(GString *line, const GArray *values, const GArray *old,
			   MxRunMeasure measure)
{
	int64_t before = mx_runs_median(old), after = mx_runs_median(values);
	double chance = mx_runs_chance(values, old);

	g_string_append_printf(line, ", against %s: ", spell(measure, before).text);
	if (chance >= SIGNIFICANCE && (size_t)values->len * old->len < LEAST_PAIRS)
		g_string_append(line, "too few runs to tell");
	else if (chance >= SIGNIFICANCE)
		g_string_append(line, "no clear difference");
	else if (before && before != INT64_MAX && after != INT64_MAX)
		g_string_append_printf(line, "%+.0f%%, p = %.2g",
				       100 * ((double)after / (double)before - 1), chance);
	else
		g_string_append_printf(line, "they differ, p = %.2g", chance);
}

static char *state_measure(const MxRuns *runs, const MxRuns *baseline, MxRunMeasure measure)
{
	static const char *const headings[] = { "Steady from", "CPU time until then",
						"A span at the end" };
	const GArray *values = runs->values[measure];
	GString *line = g_string_new(NULL);

	g_string_printf(line, "  %-19s  %s (%s to %s)", headings[measure],
			spell(measure, mx_runs_median(values)).text,
			spell(measure, g_array_index(values, int64_t, 0)).text,
			spell(measure, g_array_index(values, int64_t, values->len - 1)).text);
	if (is_comparable(runs, baseline, measure))
		add_comparison(line, values, baseline->values[measure], measure);
	return g_string_free(line, FALSE);
}

/* NULL if they have not all one. */
static const char *common_class(const MxRuns *runs)
{
	for (int i = 0; i <= MX_UNSTEADY; i++)
		if (runs->classes[i] == runs->count)
			return mx_verdict_class_names[i];
	return NULL;
}

static char *state_classes(const MxProfile *profile, const MxRuns *runs)
{
	GString *line = g_string_new(NULL);
	const char *separator = common_class(runs) ? "agree: " : "disagree: ";
	unsigned all = 0;

	for (guint i = 0; i < profile->experiments->len; i++)
		all += ((const MxExperiment *)profile->experiments->pdata[i])->group == runs->group;
	if (all > runs->count)
		g_string_printf(line, "Of the %u runs of %s, %u have a verdict, and ", all,
				(const char *)profile->group_names->pdata[runs->group - 1],
				runs->count);
	else
		g_string_printf(line, "The %u runs of %s ", all,
				(const char *)profile->group_names->pdata[runs->group - 1]);
	for (int i = 0; i <= MX_UNSTEADY; i++) {
		if (!runs->classes[i])
			continue;
		g_string_append_printf(line, "%s%u %s", separator, runs->classes[i],
				       mx_verdict_class_names[i]);
		separator = ", ";
	}
	g_string_append_printf(
		line, ". Medians and ranges, with run %u in the middle:", runs->typical->number);
	return g_string_free(line, FALSE);
}

static void add_runs(MxTable *table, const MxProfile *profile, const MxRuns *runs,
		     const MxRuns *baseline)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	const char *name = profile->group_names->pdata[runs->group - 1];
	const GArray *steady = runs->values[MX_RUN_STEADY];

	g_ptr_array_add(lines, state_classes(profile, runs));
	mx_table_add_row(table, NULL);
	mx_table_add_text(table, name);
	mx_table_add_number(table, runs->count);
	mx_table_add_text(table, common_class(runs));
	mx_table_add_number(table, runs->typical->number);
	mx_table_add_number(table, number_at(steady, 0));
	mx_table_add_number(table, number_at(steady, steady->len - 1));
	for (MxRunMeasure i = 0; i < MX_RUN_MEASURES; i++) {
		const GArray *values = runs->values[i];

		if (values->len)
			g_ptr_array_add(lines, state_measure(runs, baseline, i));
		mx_table_add_number(table, values->len ? number_at(values, (values->len - 1) / 2)
						       : MX_NO_NUMBER);
		mx_table_add_real(table, is_comparable(runs, baseline, i)
						 ? mx_runs_chance(values, baseline->values[i])
						 : NAN);
	}
	mx_table_add_lines(table, lines);
}

void mx_runs_add_section(MxTable *table, const MxProfile *profile, const GArray *shown,
			 const MxRuns *baseline)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ .key = "runs", .type = MX_COLUMN_INTEGER },
		{ .key = "class" },
		{ .key = "expid", .type = MX_COLUMN_INTEGER },
		{ .key = "earliest", .type = MX_COLUMN_SECONDS },
		{ .key = "latest", .type = MX_COLUMN_SECONDS },
		{ .key = "steady", .type = MX_COLUMN_SECONDS },
		{ .key = "steady_p", .type = MX_COLUMN_REAL },
		{ .key = "cpu_until_steady", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu_until_steady_p", .type = MX_COLUMN_REAL },
		{ .key = "span_time", .type = MX_COLUMN_SECONDS },
		{ .key = "span_time_p", .type = MX_COLUMN_REAL },
		{ .key = "text", .heading = "", .type = MX_COLUMN_LINES },
	};
	MxTable *section = mx_table_add_section(table, "runs", MX_LAYOUT_RECORDS);

	mx_table_add_columns(section, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < shown->len; i++)
		add_runs(section, profile, &g_array_index(shown, MxRuns, i), baseline);
}
