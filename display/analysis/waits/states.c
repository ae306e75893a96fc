#include "display/analysis/waits/states.h"

#include "common/base/error.h"
#include "common/base/units.h"
#include "display/model/events.h"

#define SHORTEST_STEP (10 * MX_MILLISECOND)
#define MAX_STEPS 10000

static void visit_selected(const MxScan *scan, const MxThread *thread, MxStateSpan span,
			   MxSpanVisit visit, void *context, GError **failure)
{
	int64_t step = MAX(thread->process->experiment->duration / MAX_STEPS, SHORTEST_STEP);
	int64_t end = span.to;

	do {
		if (scan->sample_tests->len)
			span.to = MIN((span.from / step + 1) * step, end);

		MxSample middle = { .time = span.from + (span.to - span.from) / 2,
				    .stack = MX_STACK_EMPTY };

		if (mx_scan_meets(scan->sample_tests, thread, &middle, failure))
			visit(thread, &span, context);
		span.from = span.to;
		span.start = NULL;
	} while (span.from < end && !*failure);
}

bool mx_states_scan_thread(const MxScan *scan, const MxThread *thread, MxSpanVisit visit,
			   void *context, GError **error)
{
	GError *failure = NULL;
	bool selected = mx_scan_meets(scan->thread_tests, thread, &(MxSample){ 0 }, &failure);
	const GArray *switches = selected ? mx_scan_switches(scan->analysis, thread) : NULL;
	guint count = switches ? switches->len : 0;
	int64_t end = MIN(scan->last, mx_thread_last_time(thread) - 1) + 1;

	for (guint i = 0;
	     i < count && !failure && mx_may_continue(scan->analysis->interrupt, &failure); i++) {
		const MxSwitch *at = &g_array_index(switches, MxSwitch, i);
		MxStateSpan span = { MAX(at->time, scan->first),
				     i + 1 < count ? MIN(at[1].time, end) : end, at->state,
				     i && at->time >= scan->first ? at : NULL };

		if (span.state != MX_THREAD_UNWATCHED && span.from < end &&
		    (span.from < span.to || span.start))
			visit_selected(scan, thread, span, visit, context, &failure);
	}
	return mx_pass_on(failure, error);
}

bool mx_states_scan(MxAnalysis *analysis, const GPtrArray *selection, MxSpanVisit visit,
		    void *context, GError **error)
{
	const GPtrArray *threads = analysis->profile->threads;
	g_auto(MxScan) scan = { 0 };

	if (!mx_scan_prepare(&scan, analysis, selection, error))
		return false;
	for (guint i = 0; i < threads->len; i++)
		if (!mx_states_scan_thread(&scan, threads->pdata[i], visit, context, error))
			return false;
	return true;
}

bool mx_require_waits(const MxProfile *profile, GError **error)
{
	return mx_profile_wait_event(profile) < MX_MAX_EVENTS ||
	       mx_fail(error, MX_ERROR_USAGE, "waits were not recorded; use 'mx collect -w on'");
}
