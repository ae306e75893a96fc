#include "display/analysis/waits/path.h"

#include "common/base/units.h"
#include "display/analysis/waits/states.h"
#include "display/analysis/waits/wakers.h"

/* The threads that an exit takes with it end a little after the one that the program ended in. */
#define EXIT_TIME (10 * MX_MILLISECOND)
#define EXIT_PART 100

static bool is_candidate(const MxAnalysis *analysis, const MxThread *thread,
			 const MxExperiment *experiment, const bool *candidates, int64_t end)
{
	return thread->process->experiment == experiment && thread->start < end &&
	       (!candidates || candidates[thread->index]) && mx_scan_switches(analysis, thread);
}

static const MxThread *find_last(const MxAnalysis *analysis, const MxExperiment *experiment,
				 const bool *candidates, int64_t end)
{
	const MxProfile *profile = analysis->profile;
	int64_t latest = 0;

	for (guint i = 0; i < profile->threads->len; i++)
		if (is_candidate(analysis, profile->threads->pdata[i], experiment, candidates, end))
			latest = MAX(latest,
				     MIN(mx_thread_last_time(profile->threads->pdata[i]), end));
	latest -= MIN(EXIT_TIME, latest / EXIT_PART);
	for (guint i = 0; i < profile->threads->len; i++) {
		const MxThread *thread = profile->threads->pdata[i];

		if (is_candidate(analysis, thread, experiment, candidates, end) &&
		    mx_thread_last_time(thread) >= latest)
			return thread;
	}
	return NULL;
}

static void extend(MxPathStep *step, MxThreadState state, int64_t from)
{
	step->times[state] += step->from - from;
	step->from = from;
}

/* Extends @step back to @first at most, and returns the thread that the path came from, or NULL. */
static const MxThread *walk_back(MxAnalysis *analysis, MxPathStep *step, int64_t first)
{
	const MxWakers *wakers = mx_wakers(analysis);
	const MxThread *thread = step->thread;
	const GArray *switches = mx_scan_switches(analysis, thread);
	guint index = switches ? mx_times_count_until(switches, step->to - 1) : 0;

	while (index-- && step->from > first) {
		const MxSwitch *at = &g_array_index(switches, MxSwitch, index);
		MxWaker waker = mx_waker_of(wakers, thread, at);

		extend(step, at->state, MAX(at->time, first));
		if (waker.thread) {
			extend(step, MX_THREAD_RUNNABLE, MAX(waker.time, first));
			return waker.thread;
		}
	}
	return mx_wakers_before_exec(wakers, thread);
}

/* Each step ends earlier than the last, or is on a thread that started earlier. */
GArray *mx_path_find(MxAnalysis *analysis, const MxExperiment *experiment, const bool *candidates,
		     int64_t first, int64_t end)
{
	const MxThread *thread = find_last(analysis, experiment, candidates, end);
	GArray *steps = g_array_new(FALSE, FALSE, sizeof(MxPathStep));

	for (end = thread ? MIN(end, mx_thread_last_time(thread)) : 0; thread && end > first;) {
		MxPathStep step = { end, end, .thread = thread };

		thread = walk_back(analysis, &step, first);
		if (step.from < end)
			g_array_append_val(steps, step);
		end = step.from;
	}
	for (guint i = 0, j = steps->len; i + 1 < j--; i++) {
		MxPathStep step = g_array_index(steps, MxPathStep, i);

		g_array_index(steps, MxPathStep, i) = g_array_index(steps, MxPathStep, j);
		g_array_index(steps, MxPathStep, j) = step;
	}
	return steps;
}

static void *create_paths(MxAnalysis *analysis)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	GPtrArray *paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		g_ptr_array_add(paths,
				mx_path_find(analysis, experiment, NULL, 0,
					     experiment->has_wakeups ? experiment->duration : 0));
	}
	return paths;
}

static const MxAttachment attachment = { create_paths, (GDestroyNotify)g_ptr_array_unref, false };

bool mx_paths_prepare(MxAnalysis *analysis, GError **error)
{
	return mx_require_wakeups(analysis, error) && mx_analysis_attached(analysis, &attachment);
}

bool mx_is_critical(const MxAnalysis *analysis, const MxThread *thread, int64_t time)
{
	const GPtrArray *paths = g_hash_table_lookup(analysis->attached, &attachment);
	const GArray *steps = paths->pdata[thread->process->experiment->number - 1];
	uint32_t count = mx_times_count_until(steps, time);
	const MxPathStep *step = count ? &g_array_index(steps, MxPathStep, count - 1) : NULL;

	return step && step->thread == thread && time <= step->to;
}
