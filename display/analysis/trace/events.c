#include "display/analysis/trace/events.h"

#include <math.h>

#include "common/base/error.h"

void mx_trace_find(MxTraceEvents *traced, const MxProfile *profile)
{
	for (int i = 0; i < MX_TRACE_EVENTS; i++)
		traced->events[i] = mx_profile_find_event(profile, mx_trace_events[i].name);
}

bool mx_trace_require(MxTraceEvents *traced, const MxProfile *profile, MxTraceSet needed,
		      GError **error)
{
	bool is_heap = needed & MX_HEAP_EVENTS;

	mx_trace_find(traced, profile);
	for (int event = 0; event < MX_TRACE_EVENTS; event++)
		if (needed >> event & 1 && traced->events[event] == MX_MAX_EVENTS)
			return mx_fail(error, MX_ERROR_USAGE,
				       "%s was not traced; record it with 'mx collect %s on'",
				       is_heap ? "the heap" : "I/O", is_heap ? "-H" : "-i");
	return true;
}

MxEventSet mx_trace_set(const MxTraceEvents *traced, MxTraceSet set)
{
	MxEventSet events = 0;

	for (int event = 0; event < MX_TRACE_EVENTS; event++)
		if (set >> event & 1)
			events |= mx_event_set(traced->events[event]);
	return events;
}

int64_t mx_trace_sum(const MxTally *tally, const int64_t *weights, unsigned side, MxEventSet events)
{
	int64_t sum = 0;

	for (; events; events &= events - 1) {
		int64_t weight = weights[mx_tally_index(tally, side, __builtin_ctzll(events))];

		sum += MIN(weight, INT64_MAX - sum);
	}
	return sum;
}

bool mx_trace_any(const MxTally *tally, const int64_t *weights, MxEventSet events)
{
	for (unsigned side = 0; side < tally->sides.count; side++)
		if (mx_trace_sum(tally, weights, side, events))
			return true;
	return false;
}

typedef struct {
	const MxAnalysis *analysis;
	const MxTally *tally;
	MxEventSet events;
	bool reversed;
} TraceOrder;

static long double rank(const TraceOrder *order, const MxEntry *entry)
{
	const MxAnalysis *analysis = order->analysis;
	unsigned sides = order->tally->sides.count;
	unsigned side = MIN(analysis->sort_side ?: sides, sides) - 1;
	long double value = mx_trace_sum(order->tally, entry->exclusive, side, order->events);

	if (sides > 1 && analysis->sort_by != MX_COMPARE_OFF) {
		long double base = mx_trace_sum(order->tally, entry->exclusive, 0, order->events);

		return analysis->sort_by == MX_COMPARE_DELTA ? value - base
							     : fmaxl(value / base, 0);
	}
	while (!analysis->sort_side && side--)
		value = fmaxl(value,
			      mx_trace_sum(order->tally, entry->exclusive, side, order->events));
	return value;
}

static int compare_entries(const void *a, const void *b, void *context)
{
	const TraceOrder *order = context;
	long double first = rank(order, a), second = rank(order, b);

	return (order->reversed ? -1 : 1) * ((first < second) - (first > second));
}

void mx_trace_sort(const MxAnalysis *analysis, const MxTally *tally, GArray *entries,
		   MxEventSet shown, MxEventSet usual)
{
	MxEventSet chosen = analysis->sort.kind == MX_METRIC_EVENT && analysis->sort_chosen
				    ? shown & mx_event_set(analysis->sort.event)
				    : 0;

	g_array_sort_with_data(entries, compare_entries,
			       &(TraceOrder){ analysis, tally, chosen ?: usual,
					      chosen && analysis->sort_reversed });
}

void mx_trace_add_metric(GArray *metrics, unsigned event)
{
	g_array_append_vals(metrics, &(MxMetric){ .event = event, .value = true }, 1);
}
