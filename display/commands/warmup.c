/* Shows, slice by slice, what kind of code the JVMs spent their CPU time in. */
#include "common/base/units.h"
#include "display/analysis/activity.h"
#include "display/analysis/warmup/steady.h"
#include "display/commands/command.h"
#include "display/table/history.h"
#include "display/table/verdict.h"

#define MAX_DEFAULT_SLICES 30
#define MAX_SLICES 100000
#define BAR_WIDTH 24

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

static MxTable *report_speed(MxAnalysis *analysis, GError **error)
{
	g_autoptr(MxTable) table = mx_table_new(MX_LAYOUT_RECORDS);

	return mx_verdict_add_sections(table, analysis, NULL, error) ? g_steal_pointer(&table)
								     : NULL;
}

static MxTable *report_jvms(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(MxJitHistory) history = mx_jit_history_new(analysis, error);
	WarmupSlices slices = { .work = history ? history->work : NULL };

	if (!history || !plan_slices(&slices, call, error))
		return NULL;

	g_autofree int64_t *times =
		mx_query_cpu(analysis, classify, &slices, slices.count * MX_WORK_KINDS, error);
	g_autofree int64_t *compilations =
		times ? count_moments(&slices, mx_compilations_select(analysis, error)) : NULL;
	g_autofree int64_t *deoptimizations =
		compilations ? count_moments(&slices, mx_deoptimizations_select(analysis, error))
			     : NULL;

	if (!deoptimizations)
		return NULL;

	g_autoptr(MxTable) table = mx_table_new(MX_LAYOUT_LIST);

	slices.times = times;
	mx_table_set_title(table, "CPU seconds of the JVM in slices of %g s",
			   mx_seconds(slices.width));
	table->legend = legend;
	add_columns(table);
	add_rows(table, &slices, compilations, deoptimizations);
	return mx_verdict_add_sections(table, analysis, history, error) ? g_steal_pointer(&table)
									: NULL;
}

static MxTable *report_warmup(MxCall *call, GError **error)
{
	return mx_verdicts_need_history(call->analysis->profile)
		       ? report_jvms(call, error)
		       : report_speed(call->analysis, error);
}

const MxCommand mx_command_warmup = {
	.section = "Java",
	.name = "warmup",
	.usage = "[SLICE]",
	.help = "Show over time what the JVM interpreted, compiled and ran, when it was warm, and "
		"why not sooner",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_warmup,
};
