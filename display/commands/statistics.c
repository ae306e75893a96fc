/* What the kernel counted for the selected processes, between the readings that the recorder took.
 */
#include "display/commands/lookup.h"
#include "display/query/query.h"

/* The kernel's count of pages is rough. */
#define PEAK_SLACK (1 << 20)
/* The peak at the exit may be that of the copy of mx that exec'd the program. */
#define LAUNCHER_BYTES (4 << 20)

/* What a process used from one reading to the next. */
typedef struct {
	int64_t start, end;
	MxUsageRecord before, after;
	bool is_last; /* of its process */
} ReadingStep;

typedef struct {
	int64_t start, end;
	int64_t thread_time, user, system;
	int64_t minor_faults, major_faults;
	int64_t peak_kib;
	GPtrArray *experiments; /* their paths */
} Statistics;

static const MxUsageRecord *reading(const MxProcess *process, guint index)
{
	return &g_array_index(process->usage, MxUsageRecord, index);
}

/* The images before and after an exec are one process to the kernel. */
static void *identify(const MxProcess *process)
{
	return GSIZE_TO_POINTER((uint64_t)process->experiment->number << 32 |
				(uint32_t)process->info.pid);
}

/* Counters start at 0 with a fork, and go on through an exec. @latest has readings by pid. */
static void add_steps(GArray *steps, GArray *moments, const MxProcess *process, GHashTable *latest)
{
	void *pid = identify(process);
	MxUsageRecord before = { .time = CLAMP(process->info.start_ns, 0,
					       process->experiment->duration) };
	guint first = 0;

	if (g_strcmp0(process->info.origin, "exec"))
		g_hash_table_insert(latest, pid, g_memdup2(&before, sizeof(before)));

	MxUsageRecord *last = g_hash_table_lookup(latest, pid);

	/* What it had used before mx came, or before an exec that mx first followed, is not known.
	 */
	if (!last || !g_strcmp0(process->info.origin, "attach")) {
		g_hash_table_remove(latest, pid);
		if (!process->usage->len)
			return;
		last = g_memdup2(reading(process, first++), sizeof(*last));
		g_hash_table_insert(latest, pid, last);
	}
	for (guint i = first; i < process->usage->len; i++) {
		ReadingStep step = { MAX(last->time, 0), 0, *last, *reading(process, i), false };

		step.end = MAX(step.after.time, step.start);
		g_array_append_vals(moments,
				    &(MxMoment){ step.start + (step.end - step.start) / 2, process,
						 steps->len },
				    1);
		g_array_append_val(steps, step);
		*last = step.after;
	}
}

/* A counter that steps back gives a gap. */
static void add_growth(int64_t *sum, uint64_t before, uint64_t after)
{
	*sum += (int64_t)MIN(after > before ? after - before : 0, (uint64_t)(INT64_MAX - *sum));
}

static void add_peak(Statistics *sums, uint64_t bytes)
{
	sums->peak_kib = MAX(sums->peak_kib, (int64_t)(bytes >> 10));
}

static void add_step(Statistics *sums, const ReadingStep *step)
{
	sums->start = MIN(sums->start, step->start);
	sums->end = MAX(sums->end, step->end);
	add_growth(&sums->user, step->before.user_ns, step->after.user_ns);
	add_growth(&sums->system, step->before.system_ns, step->after.system_ns);
	add_growth(&sums->minor_faults, step->before.minor_faults, step->after.minor_faults);
	add_growth(&sums->major_faults, step->before.major_faults, step->after.major_faults);
	add_peak(sums, step->after.resident_bytes);
	if (step->after.peak_bytes != step->before.peak_bytes)
		add_peak(sums, step->after.peak_bytes);
}

/* A peak that no reading shows came between some process's last one and its exit. */
static void add_final_peak(Statistics *sums, const MxProfile *profile,
			   const MxExperiment *experiment)
{
	for (guint i = 0; i < profile->processes->len; i++) {
		const MxProcess *process = profile->processes->pdata[i];

		for (guint j = 0; process->experiment == experiment && j < process->usage->len; j++)
			if (reading(process, j)->peak_bytes + PEAK_SLACK >=
			    experiment->end.peak_bytes)
				return;
	}
	if (experiment->end.peak_bytes > LAUNCHER_BYTES)
		add_peak(sums, experiment->end.peak_bytes);
}

/* The selected steps of a process, with the time that those before each one cover. */
typedef struct {
	int64_t start, end;
	int64_t before;
} CoveredSpan;

static int64_t covered_until(const GArray *spans, int64_t time)
{
	uint32_t count = mx_times_count_until(spans, time);
	const CoveredSpan *last = count ? &g_array_index(spans, CoveredSpan, count - 1) : NULL;

	return last ? last->before + MIN(time, last->end) - last->start : 0;
}

static void add_thread_times(Statistics *sums, const MxProfile *profile, const GArray *steps,
			     const GArray *moments)
{
	g_autoptr(GHashTable) by_process =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

	for (guint i = 0; i < moments->len; i++) {
		const MxMoment *moment = &g_array_index(moments, MxMoment, i);
		const ReadingStep *step = &g_array_index(steps, ReadingStep, moment->item);
		GArray *own = g_hash_table_lookup(by_process, identify(moment->process));

		if (!own)
			g_hash_table_insert(by_process, identify(moment->process),
					    own = g_array_new(FALSE, FALSE, sizeof(CoveredSpan)));
		g_array_append_vals(
			own,
			&(CoveredSpan){ step->start, step->end, covered_until(own, INT64_MAX) }, 1);
	}
	for (guint i = 0; i < profile->threads->len; i++) {
		const MxThread *thread = profile->threads->pdata[i];
		const GArray *own = g_hash_table_lookup(by_process, identify(thread->process));

		if (own)
			add_growth(&sums->thread_time, covered_until(own, thread->start),
				   covered_until(own, thread->end));
	}
}

static void mark_ends(GArray *steps, const GArray *moments)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (guint i = steps->len; i--;)
		g_array_index(steps, ReadingStep, i).is_last = g_hash_table_add(
			seen, identify(g_array_index(moments, MxMoment, i).process));
}

/* Adds @sign to the count of each experiment for each of @moments that is a process's last step. */
static void count_ends(int64_t *counts, const GArray *steps, const GArray *moments, int sign)
{
	for (guint i = 0; i < moments->len; i++) {
		const MxMoment *moment = &g_array_index(moments, MxMoment, i);

		if (g_array_index(steps, ReadingStep, moment->item).is_last)
			counts[moment->process->experiment->number - 1] += sign;
	}
}

static bool gather(Statistics *sums, MxAnalysis *analysis, uint32_t only, GError **error)
{
	const MxProfile *profile = analysis->profile;
	g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(ReadingStep));
	g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(MxMoment));
	g_autoptr(GHashTable) latest = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autofree bool *counted = g_new0(bool, profile->experiments->len + 1);
	g_autofree int64_t *ends_left_out = g_new0(int64_t, profile->experiments->len + 1);

	for (guint i = 0; i < profile->processes->len; i++) {
		const MxProcess *process = profile->processes->pdata[i];

		if (!only || only == process->experiment->number)
			add_steps(steps, moments, process, latest);
	}
	mark_ends(steps, moments);
	count_ends(ends_left_out, steps, moments, 1);
	if (!mx_query_moments(analysis, moments, error))
		return false;
	count_ends(ends_left_out, steps, moments, -1);
	for (guint i = 0; i < moments->len; i++) {
		const MxMoment *moment = &g_array_index(moments, MxMoment, i);

		counted[moment->process->experiment->number - 1] = true;
		add_step(sums, &g_array_index(steps, ReadingStep, moment->item));
	}
	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		if (counted[i])
			g_ptr_array_add(sums->experiments, experiment->path);
		if (counted[i] && !ends_left_out[i])
			add_final_peak(sums, profile, experiment);
	}
	add_thread_times(sums, profile, steps, moments);
	return true;
}

static void add_row(MxTable *table, const Statistics *sums, int64_t whole)
{
	int64_t duration = sums->end - sums->start;

	mx_table_add_row(table, NULL);
	mx_table_add_lines(table, sums->experiments);
	mx_table_add_number(table, sums->start);
	mx_table_add_number(table, sums->end);
	mx_table_add_number(table, duration);
	mx_table_add_number(table, whole);
	mx_table_add_real(table, duration ? (double)whole / (double)duration : 0);
	mx_table_add_number(table, sums->user);
	mx_table_add_number(table, sums->system);
	mx_table_add_number(table, MAX(whole - sums->user - sums->system, 0));
	mx_table_add_number(table, sums->minor_faults);
	mx_table_add_number(table, sums->major_faults);
	mx_table_add_number(table, sums->peak_kib ?: MX_NO_NUMBER);
}

static MxTable *report_statistics(MxCall *call, GError **error)
{
	g_autoptr(GPtrArray) experiments = g_ptr_array_new();
	Statistics sums = { .start = INT64_MAX, .experiments = experiments };
	uint32_t only = 0;

	if (!mx_call_find_experiment(call, &only, error) ||
	    !gather(&sums, call->analysis, only, error))
		return NULL;

	/* The kernel counts CPU time in ticks, which can add up to a little more than there was. */
	int64_t used = sums.user;

	add_growth(&used, 0, sums.system);

	int64_t whole = MAX(sums.thread_time, used);
	const MxColumn columns[] = {
		{ "experiments", "Experiment", .type = MX_COLUMN_LINES },
		{ "start", "Start Time (sec.)", .type = MX_COLUMN_SECONDS },
		{ "end", "End Time (sec.)", .type = MX_COLUMN_SECONDS },
		{ "duration", "Duration (sec.)", .type = MX_COLUMN_SECONDS },
		{ "thread_time", "Total Thread Time (sec.)", .type = MX_COLUMN_SECONDS },
		{ "average_threads", "Average number of Threads", .type = MX_COLUMN_REAL },
		{ "user", "User CPU", MX_COLUMN_SECONDS, true, .total = whole },
		{ "system", "System CPU", MX_COLUMN_SECONDS, true, .total = whole },
		{ "not_running", "Sleep or Wait CPU", MX_COLUMN_SECONDS, true, .total = whole },
		{ "minor_faults", "Minor Page Faults", .type = MX_COLUMN_INTEGER },
		{ "major_faults", "Major Page Faults", .type = MX_COLUMN_INTEGER },
		{ "peak_resident_kib", "Largest Process (KiB)", .type = MX_COLUMN_INTEGER },
	};
	MxTable *table = mx_table_new(MX_LAYOUT_RECORDS);

	mx_table_set_title(table, "Aggregated statistics for selected samples");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (experiments->len)
		add_row(table, &sums, whole);
	else
		mx_analysis_warn(call->analysis, "no reading of resource usage is selected; "
						 "mx collect takes them as often as -S says");
	table->legend = "These count whole processes, from one reading of their usage to the next.";
	return table;
}

const MxCommand mx_command_statistics = {
	.name = "statistics",
	.usage = "[EXPID|all]",
	.help = "Show the user and system time, page faults and memory of the processes",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_statistics,
};
