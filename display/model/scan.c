#include "display/model/scan.h"

#define BATCH 1024

size_t mx_samples_count_until(const MxThread *thread, int64_t last)
{
	size_t low = 0, high = thread->sample_count;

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

static void scan_thread(const MxScan *scan, const MxThread *thread, MxVisit visit, void *context,
			GError **failure)
{
	size_t at = mx_samples_count_until(thread, scan->first - 1),
	       end = mx_samples_count_until(thread, scan->last);
	MxSample kept[BATCH];

	if (at >= end || !mx_scan_meets(scan->thread_tests, thread, &thread->samples[at], failure))
		return;
	for (size_t i = at; scan->frame && i < end; i++)
		add_to_frame(scan, &thread->samples[i]);
	while (at < end && !*failure && mx_may_continue(scan->analysis->interrupt, failure)) {
		size_t count = 0;

		for (size_t stop = MIN(end, at + BATCH); at < stop && !*failure; at++)
			if (mx_scan_meets(scan->sample_tests, thread, &thread->samples[at],
					  failure))
				kept[count++] = thread->samples[at];
		visit(thread, kept, count, context, failure);
	}
}

bool mx_scan_prepare(MxScan *scan, MxAnalysis *analysis, const GPtrArray *selection, GError **error)
{
	scan->analysis = analysis;
	scan->thread_tests = g_ptr_array_new();
	scan->sample_tests = g_ptr_array_new();
	scan->last = INT64_MAX;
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
	}
	return true;
}

bool mx_scan_run(const MxScan *scan, MxVisit visit, void *context, GError **error)
{
	const GPtrArray *threads = scan->analysis->profile->threads;
	GError *failure = NULL;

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
