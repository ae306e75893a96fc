#include "display/analysis/timeline/timeline.h"

#include <string.h>

#include "display/query/query.h"

static uint32_t path_of(const MxThread *thread, const MxSample *sample, MxTree *paths,
			void *context, G_GNUC_UNUSED GError **error)
{
	const MxTimeline *timeline = context;
	int64_t slice = sample->time / timeline->width - timeline->first;

	return mx_tree_child(paths,
			     mx_tree_child(paths, 0, timeline->lanes->by_thread[thread->index]),
			     CLAMP(slice, 0, (int64_t)timeline->count - 1));
}

bool mx_timeline_measure(MxTimeline *timeline, GError **error)
{
	const MxTally *tally = timeline->tally =
		mx_query_paths(timeline->analysis, path_of, timeline, error);

	timeline->nodes = g_new0(uint32_t, timeline->lanes->lanes->len);
	for (uint32_t node = 1; tally && node < tally->count; node += tally->nodes[node].size)
		timeline->nodes[tally->nodes[node].item] = node;
	return tally;
}

void mx_timeline_clear(MxTimeline *timeline)
{
	g_clear_pointer(&timeline->tally, mx_tally_free);
	g_clear_pointer(&timeline->nodes, g_free);
}

void mx_timeline_read(const MxTimeline *timeline, uint32_t lane, int64_t *times)
{
	const MxTally *tally = timeline->tally;
	unsigned event = mx_profile_cpu_event(timeline->analysis->profile);
	uint32_t node = lane ? timeline->nodes[lane] : 0, end = node + tally->nodes[node].size;

	memset(times, 0, timeline->count * sizeof(*times));
	for (; event < MX_MAX_EVENTS && (!lane || timeline->nodes[lane]) && node < end; node++)
		if (tally->nodes[node].depth == 2)
			times[tally->nodes[node].item] += mx_tally_own(tally, node)[event];
}

typedef struct {
	const MxTimeline *timeline;
	MxStateTimes *times;
} StateSlices;

static void add_span(G_GNUC_UNUSED const MxThread *thread, const MxStateSpan *span, void *context)
{
	const StateSlices *self = context;
	const MxTimeline *timeline = self->timeline;
	int64_t width = timeline->width;
	int64_t last = MIN((span->to - 1) / width, timeline->first + (int64_t)timeline->count - 1);

	for (int64_t at = MAX(span->from / width, timeline->first); at <= last; at++)
		mx_time_add(&self->times[at - timeline->first][span->state],
			    MIN(span->to - at * width, width) - MAX(span->from - at * width, 0));
}

bool mx_timeline_read_states(const MxTimeline *timeline, uint32_t lane, MxStateTimes *times,
			     GError **error)
{
	const GPtrArray *threads = g_array_index(timeline->lanes->lanes, MxLane, lane).members;

	memset(times, 0, timeline->count * sizeof(*times));
	for (guint i = 0; timeline->scan && i < threads->len; i++)
		if (!mx_states_scan_thread(timeline->scan, threads->pdata[i], add_span,
					   &(StateSlices){ timeline, times }, error))
			return false;
	return true;
}
