#include "display/analysis/trace/sizes.h"

#include <stdlib.h>

#include "common/base/array.h"

#define SIZED_EVENTS                                                                               \
	(1 << MX_TRACE_ALLOC_COUNT | 1 << MX_TRACE_LEAK_COUNT | 1 << MX_TRACE_READ_COUNT |         \
	 1 << MX_TRACE_WRITE_COUNT)

/* What a sample has in common with the records of its sizes. */
typedef struct {
	int64_t time;
	uint32_t thread;
	uint32_t what;
} Key;

typedef struct {
	MxTraceEvent meanings[MX_MAX_EVENTS]; /* MX_TRACE_EVENTS for those that are not wanted */
	GArray *keys;
} Selected;

static int compare_keys(const void *a, const void *b)
{
	const Key *first = a, *second = b;

	return MX_COMPARE(first->thread, second->thread) ?: MX_COMPARE(first->time, second->time) ?: MX_COMPARE(first->what, second->what);
}

static uint32_t note_sample(const MxThread *thread, const MxSample *sample, MxTree *paths,
			    void *context, G_GNUC_UNUSED GError **error)
{
	Selected *selected = context;
	MxTraceEvent what = selected->meanings[sample->event];

	if (SIZED_EVENTS >> what & 1)
		g_array_append_vals(selected->keys, &(Key){ sample->time, thread->index, what }, 1);
	return mx_tree_child(paths, 0, 0);
}

static int64_t clamp(uint64_t number)
{
	return (int64_t)MIN(number, INT64_MAX);
}

static void widen(MxSizeRange *range, const MxSizesRecord *record)
{
	range->least =
		range->count ? MIN(range->least, clamp(record->least)) : clamp(record->least);
	range->most = MAX(range->most, clamp(record->most));
	range->longest = MAX(range->longest, clamp(record->longest));
	range->count = clamp((uint64_t)range->count + clamp(record->count));
}

static void add_sizes(MxTraceSummary *summary, const GArray *records, const GArray *keys)
{
	for (guint i = 0; keys->len && i < records->len; i++) {
		const MxSizesRecord *record = &g_array_index(records, MxSizesRecord, i);
		Key key = { MAX(record->time, 0), record->thread,
			    MIN(record->what, MX_TRACE_EVENTS) };

		if (!record->count ||
		    !bsearch(&key, keys->data, keys->len, sizeof(key), compare_keys))
			continue;
		widen(&summary->sizes[key.what].all, record);
		widen(&summary->sizes[key.what].classes[mx_size_class(record->most)], record);
	}
}

MxTraceSummary *mx_trace_summarize(MxAnalysis *analysis, MxTraceSet wanted, GError **error)
{
	const GPtrArray *processes = analysis->profile->processes;
	g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Key));
	Selected selected = { .keys = keys };
	MxTraceEvents traced;

	if (!mx_trace_require(&traced, analysis->profile, wanted, error))
		return NULL;
	for (int i = 0; i < MX_MAX_EVENTS; i++)
		selected.meanings[i] = MX_TRACE_EVENTS;
	for (int i = 0; i < MX_TRACE_EVENTS; i++)
		if (wanted >> i & 1)
			selected.meanings[traced.events[i]] = i;

	g_autoptr(MxTally) tally = mx_query_paths(analysis, note_sample, &selected, error);

	if (!tally)
		return NULL;

	MxTraceSummary *summary = g_new0(MxTraceSummary, 1);

	for (int i = 0; i < MX_TRACE_EVENTS; i++)
		if (wanted >> i & 1)
			summary->totals[i] = mx_tally_total(tally, 0)[traced.events[i]];
	g_array_sort(keys, compare_keys);
	for (guint i = 0; i < processes->len; i++)
		add_sizes(summary, ((const MxProcess *)processes->pdata[i])->sizes, keys);
	return summary;
}

/* The heap at @first is what the last record before it says, unless the process has gone. */
static void add_levels(GArray *moments, const MxProcess *process, int64_t first)
{
	const GArray *levels = process->heap;
	uint32_t start = mx_times_count_until(levels, first - 1);

	if (start && start < levels->len && g_array_index(levels, MxHeapRecord, start).time > first)
		start--;
	for (uint32_t i = start; i < levels->len; i++) {
		int64_t time = MAX(g_array_index(levels, MxHeapRecord, i).time, first);

		g_array_append_vals(moments, &(MxMoment){ time, process, i }, 1);
	}
}

bool mx_trace_find_peak(MxAnalysis *analysis, MxPeak *peak, GError **error)
{
	const GPtrArray *processes = analysis->profile->processes;
	g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(MxMoment));
	int64_t first = 0, last = INT64_MAX;

	mx_analysis_clip(analysis, &first, &last);
	for (guint i = 0; i < processes->len; i++)
		add_levels(moments, processes->pdata[i], first);
	if (!mx_query_moments(analysis, moments, error))
		return false;
	*peak = (MxPeak){ 0 };
	for (guint i = 0; i < moments->len; i++) {
		const MxMoment *moment = &g_array_index(moments, MxMoment, i);
		int64_t bytes = clamp(
			g_array_index(moment->process->heap, MxHeapRecord, moment->item).bytes);

		if (!peak->process || bytes > peak->bytes)
			*peak = (MxPeak){ moment->process, moment->time, bytes };
	}
	return true;
}
