/* Shows, slice by slice, what kind of code the JVMs spent their CPU time in. */
#include "common/base/units.h"
#include "display/analysis/activity.h"
#include "display/analysis/row-names.h"
#include "display/analysis/steady.h"
#include "display/commands/command.h"
#include "display/table/history.h"
#include "display/table/table.h"

#define MAX_DEFAULT_SLICES 30
#define MAX_SLICES 100000
#define BAR_WIDTH 24

#define DEFAULT_LATE_METHODS 5

static char *state_outcome(const MxVerdict *verdict)
{
	if (!verdict->compiled && !verdict->compiling)
		return g_strdup("No method was compiled, so there was no warm-up.");
	if (verdict->steady == MX_NEVER)
		return g_strdup_printf("No steady state was reached in %.3f s of CPU time.",
				       mx_seconds(verdict->total));
	if (!verdict->before)
		return g_strdup_printf("Steady from the first sample, at %.3f s.",
				       mx_seconds(verdict->steady));
	return g_strdup_printf("Steady from %.3f s, after %.3f s of CPU time.",
			       mx_seconds(verdict->steady), mx_seconds(verdict->before));
}

static void add_verdict(MxTable *table, const MxVerdict *verdict, const char *whose)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *outcome = state_outcome(verdict);
	double percent = 100.0 / (double)verdict->total;

	g_ptr_array_add(lines, g_strconcat(whose, outcome, NULL));
	if (verdict->until != MX_NEVER)
		g_ptr_array_add(
			lines,
			g_strdup_printf(
				"At %.3f s warm-up set in again, and the run ended before it did.",
				mx_seconds(verdict->until)));
	if (verdict->compiled || verdict->compiling)
		g_ptr_array_add(
			lines,
			g_strdup_printf("Compiling took %.3f s of CPU time (%.1f%%), and code "
					"below its final tier %.3f s (%.1f%%).",
					mx_seconds(verdict->compiling),
					(double)verdict->compiling * percent,
					mx_seconds(verdict->below_final),
					(double)verdict->below_final * percent));
	mx_table_add_row(table, NULL);
	mx_table_add_number(table, verdict->process->experiment->number);
	mx_table_add_number(table, verdict->process->info.pid);
	mx_table_add_number(table, verdict->steady);
	mx_table_add_number(table, verdict->until);
	mx_table_add_number(table, verdict->before);
	mx_table_add_number(table, verdict->compiling);
	mx_table_add_number(table, verdict->below_final);
	mx_table_add_lines(table, lines);
}

static void add_verdicts(MxTable *table, const MxProfile *profile, const GArray *verdicts)
{
	static const MxColumn columns[] = {
		{ .key = "expid", .type = MX_COLUMN_INTEGER },
		{ .key = "pid", .type = MX_COLUMN_INTEGER },
		{ .key = "steady", .type = MX_COLUMN_SECONDS },
		{ .key = "relapse", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu_until_steady", .type = MX_COLUMN_SECONDS },
		{ .key = "compile_cpu", .type = MX_COLUMN_SECONDS },
		{ .key = "below_final_cpu", .type = MX_COLUMN_SECONDS },
		{ .key = "text", .heading = "", .type = MX_COLUMN_LINES },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < verdicts->len; i++) {
		const MxVerdict *verdict = &g_array_index(verdicts, MxVerdict, i);
		g_autofree char *process = mx_process_row_name(profile, verdict->process);
		g_autofree char *whose = g_strconcat(process, ": ", NULL);

		add_verdict(table, verdict, verdicts->len > 1 ? whose : "");
	}
}

static void add_late(MxTable *table, const MxAnalysis *analysis, const GArray *late)
{
	static const MxColumn columns[] = {
		{ .key = "interpreter", .heading = "Interp", .type = MX_COLUMN_SECONDS },
		{ .key = "c1", .heading = "C1", .type = MX_COLUMN_SECONDS },
		{ .key = "tier", .heading = "Final tier", .type = MX_COLUMN_INTEGER },
		{ .key = "reached", .heading = "Reached", .type = MX_COLUMN_SECONDS },
		{ .key = "name", .heading = "Name" },
	};

	mx_table_set_title(table, "Methods with the most CPU time below their final tier");
	mx_history_add_process_columns(table, analysis->profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < MIN(late->len, analysis->limit ?: DEFAULT_LATE_METHODS); i++) {
		const MxLateMethod *method = &g_array_index(late, MxLateMethod, i);

		mx_table_add_row(table, NULL);
		mx_history_add_process(table, method->process);
		mx_table_add_number(table, method->interpreted);
		mx_table_add_number(table, method->compiled);
		mx_table_add_number(table, method->final_tier);
		mx_table_add_number(table, method->reached);
		mx_history_add_method(table, analysis, method->method);
	}
}

/* Adds to @table the verdict on each JVM, and the methods that were late. */
static void warmup_add_verdict(MxTable *table, const MxAnalysis *analysis, const MxWarmup *warmup)
{
	add_verdicts(mx_table_add_section(table, "verdict", MX_LAYOUT_RECORDS), analysis->profile,
		     warmup->verdicts);
	add_late(mx_table_add_section(table, "late", MX_LAYOUT_LIST), analysis, warmup->late);
}

static const struct {
	const char *key, *heading;
	char symbol;
} kinds[MX_WORK_KINDS] = {
	[MX_WORK_INTERPRETER] = { "interpreter", "Interp", '.' },
	[MX_WORK_C1] = { "c1", "C1", 'o' },
	[MX_WORK_C2] = { "c2", "C2", '#' },
	[MX_WORK_NATIVE] = { "native", "Native", 'n' },
	[MX_WORK_COMPILER] = { "compilers", "JIT", 'J' },
	[MX_WORK_GC] = { "gc", "GC", 'G' },
	[MX_WORK_VM] = { "vm", "VM", 'v' },
	[MX_WORK_UNSAMPLED] = { "unsampled", "Unseen", '?' },
};

static const char legend[] = ". interpreter  o C1 code  # C2 code  n native  J JIT compilers  "
			     "G GC  v rest of the VM  ? unsampled";

typedef struct {
	const MxWork *work;
	int64_t width;
	int64_t first; /* the number of the first slice from the start of the experiment */
	size_t count;
	int64_t *times; /* MX_WORK_KINDS for each slice */
} WarmupSlices;

static bool plan_slices(WarmupSlices *slices, MxCall *call, GError **error)
{
	static const int steps[] = { 10, 20, 50, 0 };
	const char *text = call->arguments[0];
	int64_t first = 0, last = mx_profile_duration(call->analysis->profile);

	mx_analysis_clip(call->analysis, &first, &last);
	slices->width = mx_round_duration(
		MAX(10 * MX_MILLISECOND, (last - first) / MAX_DEFAULT_SLICES + 1), steps);
	if (text && (!mx_parse_quantity(text, mx_time_units, &slices->width) || !slices->width))
		return mx_fail(error, MX_ERROR_USAGE, "expected a duration such as 250ms");
	slices->first = first / slices->width;
	slices->count = first <= last ? last / slices->width - slices->first + 1 : 0;
	return slices->count <= MAX_SLICES ||
	       mx_fail(error, MX_ERROR_USAGE, "that is more than %d slices", MAX_SLICES);
}

static size_t slice_at(const WarmupSlices *slices, int64_t time)
{
	return MAX(time, 0) / slices->width - slices->first;
}

static size_t classify(const MxThread *thread, const MxSample *sample, void *context)
{
	const WarmupSlices *slices = context;

	if (!thread->process->is_jvm)
		return SIZE_MAX;
	return slice_at(slices, sample->time) * MX_WORK_KINDS +
	       mx_work_of(slices->work, thread, sample);
}

/* Takes @all, which is NULL after a failure. */
static int64_t *count_moments(const WarmupSlices *slices, GArray *all)
{
	g_autoptr(GArray) moments = all;
	int64_t *counts = moments ? g_new0(int64_t, slices->count + 1) : NULL;

	for (guint i = 0; moments && i < moments->len; i++) {
		int64_t time = g_array_index(moments, MxMoment, i).time;

		/* The recorder may learn of one a little after the last sample. */
		if (time != MX_NEVER && slices->count)
			counts[MIN(slice_at(slices, time), slices->count - 1)]++;
	}
	return counts;
}

static int64_t sum_kinds(const int64_t *times)
{
	int64_t sum = 0;

	for (int kind = 0; kind < MX_WORK_KINDS; kind++)
		sum += times[kind];
	return sum;
}

/* The ends of the parts are rounded, so that their errors don't add up. */
static void add_bar(MxTable *table, const int64_t *times, int64_t full)
{
	char bar[BAR_WIDTH + 1] = "";
	__int128 sum = 0;

	for (size_t kind = 0, length = 0; full && kind < MX_WORK_KINDS; kind++) {
		sum += times[kind];
		while (length < (size_t)((sum * BAR_WIDTH + full / 2) / full))
			bar[length++] = kinds[kind].symbol;
	}
	mx_table_add_text(table, bar);
}

static void add_columns(MxTable *table)
{
	static const MxColumn before[] = {
		{ .key = "start", .heading = "Start", .type = MX_COLUMN_SECONDS },
		{ .key = "end", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu", .heading = "CPU", .type = MX_COLUMN_SECONDS },
	};
	static const MxColumn after[] = {
		{ .key = "compilations", .heading = "Comp", .type = MX_COLUMN_INTEGER },
		{ .key = "deoptimizations", .heading = "Deopt", .type = MX_COLUMN_INTEGER },
		{ .key = "bar", .heading = "Mix" },
	};

	mx_table_add_columns(table, before, G_N_ELEMENTS(before));
	for (int kind = 0; kind < MX_WORK_KINDS; kind++) {
		MxColumn column = { kinds[kind].key, kinds[kind].heading,
				    .type = MX_COLUMN_SECONDS };

		mx_table_add_columns(table, &column, 1);
	}
	mx_table_add_columns(table, after, G_N_ELEMENTS(after));
}

static void add_rows(MxTable *table, const WarmupSlices *slices, const int64_t *compilations,
		     const int64_t *deoptimizations)
{
	int64_t busiest = 0;

	for (size_t i = 0; i < slices->count; i++)
		busiest = MAX(busiest, sum_kinds(slices->times + i * MX_WORK_KINDS));
	for (size_t i = 0; i < slices->count; i++) {
		const int64_t *times = slices->times + i * MX_WORK_KINDS;
		int64_t start = (slices->first + (int64_t)i) * slices->width;

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, start);
		mx_table_add_number(table, start + slices->width);
		mx_table_add_number(table, sum_kinds(times));
		for (int kind = 0; kind < MX_WORK_KINDS; kind++)
			mx_table_add_number(table, times[kind]);
		mx_table_add_number(table, compilations[i]);
		mx_table_add_number(table, deoptimizations[i]);
		add_bar(table, times, busiest);
	}
}

static MxTable *report_warmup(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(MxWork) work = mx_work_find(analysis, error);
	WarmupSlices slices = { .work = work };

	if (!work || !plan_slices(&slices, call, error))
		return NULL;

	g_autofree int64_t *times =
		mx_query_cpu(analysis, classify, &slices, slices.count * MX_WORK_KINDS, error);
	g_autofree int64_t *compilations =
		times ? count_moments(&slices, mx_compilations_select(analysis, error)) : NULL;
	g_autofree int64_t *deoptimizations =
		compilations ? count_moments(&slices, mx_deoptimizations_select(analysis, error))
			     : NULL;
	g_autoptr(MxWarmup) warmup = deoptimizations ? mx_warmup_find(analysis, work, error) : NULL;

	if (!warmup)
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	slices.times = times;
	mx_table_set_title(table, "CPU seconds of the JVM in slices of %g s",
			   mx_seconds(slices.width));
	table->legend = legend;
	add_columns(table);
	add_rows(table, &slices, compilations, deoptimizations);
	warmup_add_verdict(table, analysis, warmup);
	return table;
}

const MxCommand mx_command_warmup = {
	.section = "Java",
	.name = "warmup",
	.usage = "[SLICE]",
	.help = "Show over time what the JVM interpreted, compiled and ran, and when it was warm",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_warmup,
};
