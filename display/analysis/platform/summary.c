#include "display/analysis/platform/summary.h"

#include <math.h>

#include "common/base/array.h"
#include "common/base/units.h"
#include "display/query/times.h"

/* The kernel counts CPU time in hundredths of a second. */
#define SHORTEST_TELLING_ROW (100 * MX_MILLISECOND)

typedef struct {
	int64_t start, end;
	MxLimitTimes limits;
} OpenStretch;

/* The CPUs in use during one second. */
typedef struct {
	int64_t start, end, length;
	double sum;
} Second;

typedef struct {
	MxUsageSummary *summary;
	GArray *windows; /* MxWindow: the machine's, cut at marks; a number is an interval's index
			  */
	unsigned open;   /* a bit for each stretch that goes on */
	OpenStretch stretches[MX_LOAD_STATES];
	Second second;
	bool busiest_is_brief;
} Pass;

static void close_stretch(Pass *pass, unsigned state)
{
	const OpenStretch *open = &pass->stretches[state];
	MxStretch stretch = { &mx_load_states[state], open->start, open->end,
			      mx_limit_verdict(&open->limits) };

	g_array_append_val(pass->summary->stretches, stretch);
	pass->open &= ~(1U << state);
}

static void follow_stretches(Pass *pass, const MxUsageStep *step, MxFinding finding)
{
	int64_t shortest = MIN(pass->summary->machine.usage->interval / 2, SHORTEST_TELLING_ROW);
	unsigned states = step->row_length < shortest ? pass->open : finding.states;

	for (unsigned i = 0; i < MX_LOAD_STATES; i++) {
		OpenStretch *stretch = &pass->stretches[i];

		if (pass->open >> i & 1 && (!(states >> i & 1) || stretch->end != step->start))
			close_stretch(pass, i);
		if (!(states >> i & 1))
			continue;
		if (!(pass->open >> i & 1))
			*stretch = (OpenStretch){ .start = step->start };
		pass->open |= 1U << i;
		stretch->end = step->end;
		stretch->limits.by_rule[finding.rule] += step->end - step->start;
	}
}

static void close_second(Pass *pass)
{
	MxUsageSummary *summary = pass->summary;
	const Second *second = &pass->second;
	double cpus = second->sum / (double)second->length;
	bool is_brief = second->length < MX_SECOND / 2;

	if (second->length &&
	    (isnan(summary->busiest) ||
	     (is_brief == pass->busiest_is_brief ? cpus > summary->busiest + 1e-9 : !is_brief))) {
		summary->busiest = cpus;
		summary->busiest_start = second->start;
		summary->busiest_end = second->end;
		pass->busiest_is_brief = is_brief;
	}
	pass->second = (Second){ 0 };
}

/* Seconds are those of `seconds` and `foreach second`. */
static void follow_seconds(Pass *pass, const MxUsageStep *step, double cpus)
{
	bool is_long = step->row_length >= 2 * MX_SECOND;
	Second *second = &pass->second;

	for (int64_t time = step->start; time < step->end && !isnan(cpus); time = second->end) {
		if (is_long || time / MX_SECOND != second->start / MX_SECOND)
			close_second(pass);
		if (!second->length)
			second->start = time;
		second->end =
			is_long ? step->end : MIN(step->end, (time / MX_SECOND + 1) * MX_SECOND);
		second->length += second->end - time;
		second->sum += cpus * (double)(second->end - time);
	}
}

static void judge(Pass *pass, const MxUsageStep *step)
{
	MxUsageSummary *summary = pass->summary;
	MxInterval *interval =
		&g_array_index(summary->intervals, MxInterval,
			       g_array_index(pass->windows, MxWindow, step->window).number);
	const double *signals = step->values + summary->count;
	MxFinding finding =
		mx_limit_judge((const MxCurve **)summary->curves->pdata + summary->count, signals);

	summary->limits.by_rule[finding.rule] += step->end - step->start;
	interval->limits.by_rule[finding.rule] += step->end - step->start;
	for (size_t i = 0; i < summary->count; i++)
		mx_curve_stats_add(&interval->stats[i], step, i, 1);
	follow_stretches(pass, step, finding);
	follow_seconds(pass, step, step->values[summary->curves->len - 1]);
}

static void visit(const MxUsageStep *step, void *context)
{
	Pass *pass = context;
	MxUsageSummary *summary = pass->summary;

	summary->recorded += step->end - step->start;
	for (size_t i = 0; i < summary->count; i++)
		mx_curve_stats_add(&summary->stats[i], step, i, 1);
	if (summary->chart)
		mx_chart_add(step, summary->chart);
	if (summary->intervals)
		judge(pass, step);
}

/* Adds the part of @window that lies in the interval of its start, and returns its end. */
static int64_t add_part(Pass *pass, MxWindow window)
{
	const GArray *marks = window.experiment->marks;
	GArray *intervals = pass->summary->intervals;
	uint32_t mark = mx_times_count_until(marks, window.first);

	if (mark < marks->len)
		window.last = MIN(window.last, g_array_index(marks, MxMarkRecord, mark).time - 1);
	if (!intervals->len ||
	    g_array_index(intervals, MxInterval, intervals->len - 1).mark != mark) {
		MxInterval interval = {
			mark, mark ? g_array_index(marks, MxMarkRecord, mark - 1).name : NULL,
			window.first, .stats = g_new0(MxCurveStats, pass->summary->count)
		};

		g_array_append_val(intervals, interval);
	}
	window.number = intervals->len - 1;
	g_array_append_val(pass->windows, window);
	return g_array_index(intervals, MxInterval, window.number).end = window.last + 1;
}

static void clear_interval(void *interval)
{
	g_free(((MxInterval *)interval)->stats);
}

static void prepare_judgement(Pass *pass)
{
	MxUsageSummary *summary = pass->summary;
	const MxMachineSelection *machine = &summary->machine;

	mx_limit_add_curves(machine->usage, summary->curves);
	g_ptr_array_add(summary->curves, (void *)mx_usage_find(machine->usage, "cpu.in_use", NULL));
	summary->stretches = g_array_new(FALSE, FALSE, sizeof(MxStretch));
	summary->intervals = mx_array_new(sizeof(MxInterval), clear_interval);
	for (guint i = 0; i < machine->windows->len; i++)
		for (MxWindow window = g_array_index(machine->windows, MxWindow, i);
		     window.first <= window.last;)
			window.first = add_part(pass, window);
}

static int compare_stretches(const void *a, const void *b)
{
	const MxStretch *first = a, *second = b;

	if (first->start != second->start)
		return first->start < second->start ? -1 : 1;
	return (int)(first->state - second->state);
}

static void finish_judgement(Pass *pass)
{
	for (unsigned i = 0; i < MX_LOAD_STATES; i++)
		if (pass->open >> i & 1)
			close_stretch(pass, i);
	close_second(pass);
	g_array_sort(pass->summary->stretches, compare_stretches);
}

/* A point is no finer than a row. */
static MxChart *plan_chart(const MxMachineSelection *machine, size_t curves, size_t points)
{
	if (!points || !machine->windows->len)
		return NULL;

	int64_t start = g_array_index(machine->windows, MxWindow, 0).first;
	int64_t end = g_array_index(machine->windows, MxWindow, machine->windows->len - 1).last + 1;
	size_t rows = (end - start + machine->usage->interval / 2) / machine->usage->interval;

	return mx_chart_new(curves, start, end, CLAMP(rows, 1, points));
}

MxUsageSummary *mx_usage_summarize(const MxMachineSelection *machine, const GPtrArray *curves,
				   size_t points, bool finds_limits, GError **error)
{
	g_autoptr(MxUsageSummary) summary = g_new(MxUsageSummary, 1);
	g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(MxWindow));
	Pass pass = { summary, .windows = finds_limits ? parts : machine->windows };

	*summary = (MxUsageSummary){ *machine,
				     g_ptr_array_new(),
				     curves->len,
				     g_new0(MxCurveStats, curves->len),
				     plan_chart(machine, curves->len, points),
				     .busiest = NAN };
	g_ptr_array_extend(summary->curves, (GPtrArray *)curves, NULL, NULL);
	if (finds_limits)
		prepare_judgement(&pass);
	if (!mx_usage_scan(machine->usage, summary->curves, pass.windows, visit, &pass, error))
		return NULL;
	if (finds_limits)
		finish_judgement(&pass);
	return g_steal_pointer(&summary);
}

void mx_usage_summary_free(MxUsageSummary *summary)
{
	if (!summary)
		return;
	g_ptr_array_unref(summary->curves);
	g_free(summary->stats);
	g_free(summary->chart);
	g_clear_pointer(&summary->intervals, g_array_unref);
	g_clear_pointer(&summary->stretches, g_array_unref);
	g_free(summary);
}

static void clear_machine(void *machine)
{
	g_array_unref(((MxMachineSelection *)machine)->windows);
}

static void clip_windows(GArray *windows, const MxPlatform *platform)
{
	guint kept = 0;

	for (guint i = 0; i < windows->len; i++) {
		MxWindow window = g_array_index(windows, MxWindow, i);

		window.first = MAX(window.first, platform->first_time);
		window.last = MIN(window.last, platform->last_time - 1);
		if (window.first <= window.last)
			g_array_index(windows, MxWindow, kept++) = window;
	}
	g_array_set_size(windows, kept);
}

/* Whether the conditions on whole threads, which include those on experiments, let any pass. */
static bool find_presence(MxAnalysis *analysis, const GPtrArray *selection,
			  const MxExperiment *experiment, bool *present, GError **error)
{
	g_autoptr(GPtrArray) on_threads = g_ptr_array_new();

	for (guint i = 0; i < selection->len; i++)
		if (((MxCondition *)selection->pdata[i])->by_thread)
			g_ptr_array_add(on_threads, selection->pdata[i]);

	g_autoptr(GArray) windows = mx_selected_times(analysis, on_threads, experiment, 1, error);

	*present = windows && windows->len;
	return windows;
}

static bool add_machine(GArray *machines, MxAnalysis *analysis, const GPtrArray *selection,
			const MxExperiment *experiment, GError **error)
{
	MxMachineSelection machine = { .usage = mx_usage_of(analysis, experiment, error) };

	if (!machine.usage ||
	    !(machine.windows = mx_selected_times(analysis, selection, experiment,
						  machine.usage->interval, error)))
		return false;
	clip_windows(machine.windows, machine.usage->platform);
	g_array_append_val(machines, machine);
	return true;
}

GArray *mx_machines_select(MxAnalysis *analysis, const GPtrArray *selection, GError **error)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	g_autoptr(GArray) machines = mx_array_new(sizeof(MxMachineSelection), clear_machine);
	g_autoptr(GPtrArray) without = g_ptr_array_new();

	for (guint i = 0; i < experiments->len; i++) {
		MxExperiment *experiment = experiments->pdata[i];
		bool present;

		if (!find_presence(analysis, selection, experiment, &present, error))
			return NULL;
		if (present && !mx_experiment_has_usage(experiment))
			g_ptr_array_add(without, experiment);
		else if (present && !add_machine(machines, analysis, selection, experiment, error))
			return NULL;
	}
	if (!machines->len && without->len) {
		mx_usage_of(analysis, without->pdata[0], error);
		return NULL;
	}
	if (!machines->len) {
		mx_fail(error, MX_ERROR_USAGE,
			"the selection leaves no experiment; platform data belongs to no thread");
		return NULL;
	}
	if (without->len)
		mx_analysis_warn(analysis, "%s%s no platform data",
				 ((MxExperiment *)without->pdata[0])->path,
				 without->len > 1 ? " and others have" : " has");
	return g_steal_pointer(&machines);
}
