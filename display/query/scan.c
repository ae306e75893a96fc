#include "display/query/scan.h"

#define BATCH 1024

static size_t count_until(const MxThread *thread, int64_t last)
{
	size_t low = 0, high = thread->sample_count;

	if (last < 0 || last == INT64_MAX)
		return last < 0 ? 0 : high;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (thread->samples[middle].time <= last)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool mx_scan_meets(const GPtrArray *tests, const MxThread *thread, const MxSample *sample,
		   GError **failure)
{
	for (guint i = 0; i < tests->len; i++) {
		MxCondition *condition = tests->pdata[i];

		if (!condition->test(condition, thread, sample, failure))
			return false;
	}
	return true;
}

static void add_to_frame(const MxScan *scan, const MxSample *sample)
{
	scan->frame[sample->event] += sample->weight;
	for (uint64_t sums = scan->analysis->profile->sums[sample->event]; sums; sums &= sums - 1)
		scan->frame[__builtin_ctzll(sums)] += sample->weight;
}

static void visit_batch(const MxScan *scan, const MxThread *thread, const MxSample *samples,
			size_t count, MxVisit visit, void *context, GError **failure)
{
	MxSample kept[BATCH];
	size_t kept_count = 0;

	if (!scan->sample_tests->len) {
		visit(thread, samples, count, context, failure);
		return;
	}
	for (size_t i = 0; i < count && !*failure; i++)
		if (mx_scan_meets(scan->sample_tests, thread, &samples[i], failure))
			kept[kept_count++] = samples[i];
	visit(thread, kept, kept_count, context, failure);
}

static void scan_thread(const MxScan *scan, const MxThread *thread, MxVisit visit, void *context,
			GError **failure)
{
	MxReach reach = scan->frame ? (MxReach){ scan->first, scan->last } : scan->reach;
	size_t at = count_until(thread, reach.first - 1), end = count_until(thread, reach.last);

	if (at >= end || !mx_scan_meets(scan->thread_tests, thread, &thread->samples[at], failure))
		return;
	for (size_t i = at; scan->frame && i < end; i++)
		add_to_frame(scan, &thread->samples[i]);
	for (; at < end && !*failure && mx_may_continue(scan->analysis->interrupt, failure);
	     at += BATCH)
		visit_batch(scan, thread, &thread->samples[at], MIN(end - at, BATCH), visit,
			    context, failure);
}

bool mx_scan_prepare(MxScan *scan, MxAnalysis *analysis, const GPtrArray *selection, GError **error)
{
	scan->analysis = analysis;
	scan->thread_tests = g_ptr_array_new();
	scan->sample_tests = g_ptr_array_new();
	scan->last = scan->reach.last = INT64_MAX;
	for (guint i = 0; i < selection->len; i++) {
		MxCondition *condition = selection->pdata[i];

		if (condition->prepare && !condition->prepare(condition, analysis, error))
			return false;
		if (condition->test)
			g_ptr_array_add(condition->by_thread ? scan->thread_tests
							     : scan->sample_tests,
					condition);
		scan->first = MAX(scan->first, condition->first);
		scan->last = MIN(scan->last, condition->last);
		scan->reach.first =
			MAX(scan->reach.first, MAX(condition->reach.first, scan->first));
		scan->reach.last = MIN(scan->reach.last, MIN(condition->reach.last, scan->last));
	}
	return true;
}

bool mx_scan_run(const MxScan *scan, MxVisit visit, void *context, GError **error)
{
	const GPtrArray *threads = scan->analysis->profile->threads;
	GError *failure = NULL;

	scan->analysis->was_scanned = true;
	for (guint i = 0; i < threads->len && !failure; i++)
		scan_thread(scan, threads->pdata[i], visit, context, &failure);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

void mx_scan_clear(MxScan *scan)
{
	g_ptr_array_unref(scan->thread_tests);
	g_ptr_array_unref(scan->sample_tests);
}

bool mx_scan_selected(MxAnalysis *analysis, int64_t first, int64_t last, MxVisit visit,
		      void *context, GError **error)
{
	g_auto(MxScan) scan = { 0 };

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, error))
		return false;
	scan.reach = (MxReach){ MAX(scan.reach.first, first), MIN(scan.reach.last, last) };
	return mx_scan_run(&scan, visit, context, error);
}

bool mx_scan_thread(const MxAnalysis *analysis, const MxThread *thread, int64_t first, int64_t last,
		    MxVisit visit, void *context, GError **error)
{
	size_t at = count_until(thread, MAX(first, 0) - 1), end = count_until(thread, last);
	GError *failure = NULL;

	for (; at < end && !failure && mx_may_continue(analysis->interrupt, &failure); at += BATCH)
		visit(thread, &thread->samples[at], MIN(end - at, BATCH), context, &failure);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

bool mx_scan_all(const MxAnalysis *analysis, const MxExperiment *experiment, MxVisit visit,
		 void *context, GError **error)
{
	for (guint i = 0; i < analysis->profile->threads->len; i++) {
		const MxThread *thread = analysis->profile->threads->pdata[i];

		if ((!experiment || thread->process->experiment == experiment) &&
		    !mx_scan_thread(analysis, thread, 0, INT64_MAX, visit, context, error))
			return false;
	}
	return true;
}

bool mx_scan_rest(const MxAnalysis *analysis, GError **error)
{
	return mx_may_continue(analysis->interrupt, error);
}

size_t mx_scan_estimate(const MxThread *thread, int64_t first, int64_t last)
{
	return first > last ? 0
			    : count_until(thread, last) - count_until(thread, MAX(first, 0) - 1);
}

const GArray *mx_scan_switches(G_GNUC_UNUSED const MxAnalysis *analysis, const MxThread *thread)
{
	return thread->switches;
}

bool mx_scan_has_switches(const MxAnalysis *analysis)
{
	return analysis->profile->switch_count;
}
