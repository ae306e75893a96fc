/* The time that the lanes of a timeline spent in each state. */
#include <string.h>

#include "display/commands/timeline.h"

typedef struct {
	const MxTimeline *timeline;
	MxStateTimes *times;
} Slices;

static void add_span(G_GNUC_UNUSED const MxThread *thread, const MxStateSpan *span, void *context)
{
	const Slices *self = context;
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
					   &(Slices){ timeline, times }, error))
			return false;
	return true;
}
