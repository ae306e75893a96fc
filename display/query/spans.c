#include "display/query/spans.h"

#include "common/base/array.h"
#include "common/base/units.h"
#include "display/load/load.h"
#include "display/query/scan.h"

#define LEAST_WITH_UNSAMPLED MX_SECOND

bool mx_has_spans(const MxProfile *profile)
{
	for (guint i = 0; i < profile->experiments->len; i++)
		if (((const MxExperiment *)profile->experiments->pdata[i])->has_spans)
			return true;
	return false;
}

bool mx_spans_read(const MxAnalysis *analysis, GError **error)
{
	if (!mx_has_spans(analysis->profile))
		return mx_fail(error, MX_ERROR_USAGE,
			       "there are no spans; a program makes them with mx_span_begin(), "
			       "Mx.span() or mxapi.span()");
	return mx_load_spans(analysis->profile, analysis->interrupt, error);
}

static void visit_thread(const MxScan *scan, const MxThread *thread, MxSpanFunc visit,
			 void *context, GError **failure)
{
	for (guint i = mx_times_count_until(thread->spans, scan->first - 1);
	     i < thread->spans->len && !*failure &&
	     mx_may_continue(scan->analysis->interrupt, failure);
	     i++) {
		const MxSpan *span = &g_array_index(thread->spans, MxSpan, i);
		MxSample start = { .time = span->start, .stack = MX_STACK_EMPTY };

		if (span->start >= scan->first && span->start <= scan->last &&
		    mx_scan_meets(scan->sample_tests, thread, &start, failure))
			visit(thread, span, context);
	}
}

bool mx_spans_visit(MxAnalysis *analysis, MxSpanFunc visit, void *context, GError **error)
{
	const GPtrArray *threads = analysis->profile->threads;
	g_auto(MxScan) scan = { 0 };
	GError *failure = NULL;

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, error) ||
	    !mx_spans_read(analysis, error))
		return false;
	for (guint i = 0; i < threads->len && !failure; i++) {
		const MxThread *thread = threads->pdata[i];

		if (thread->spans &&
		    mx_scan_meets(scan.thread_tests, thread, &(MxSample){ 0 }, &failure))
			visit_thread(&scan, thread, visit, context, &failure);
	}
	return mx_pass_on(failure, error);
}

void mx_cover_add(GArray *cover, const MxSpan *span)
{
	MxReach reach = { span->start, span->end };
	guint kept = cover->len;

	for (; kept && g_array_index(cover, MxReach, kept - 1).last > span->start; kept--)
		reach.first = MIN(reach.first, g_array_index(cover, MxReach, kept - 1).first);
	g_array_append_val(g_array_set_size(cover, kept), reach);
}

bool mx_cover_has(const GArray *cover, const MxSample *sample, unsigned cpu_event)
{
	uint32_t count = mx_times_count_until(cover, sample->time);
	const MxReach *reach = count ? &g_array_index(cover, MxReach, count - 1) : NULL;

	return reach && sample->time <= reach->last &&
	       (sample->cpu >= 0 || sample->event != cpu_event ||
		reach->last - reach->first >= LEAST_WITH_UNSAMPLED);
}

typedef struct {
	MxCondition condition;
	uint32_t name;
	unsigned cpu_event;
	guint count;
	GArray *covers[]; /* by thread; or NULL */
} SpanCondition;

static bool test_spans(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		       G_GNUC_UNUSED GError **error)
{
	const SpanCondition *self = (SpanCondition *)condition;

	return self->covers[thread->index] &&
	       mx_cover_has(self->covers[thread->index], sample, self->cpu_event);
}

static void clear_spans(MxCondition *condition)
{
	SpanCondition *self = (SpanCondition *)condition;

	for (guint i = 0; i < self->count; i++)
		g_clear_pointer(&self->covers[i], g_array_unref);
}

uint32_t mx_selected_span_name(const MxAnalysis *analysis)
{
	for (guint i = 0; i < analysis->selection->len; i++) {
		const MxCondition *condition = analysis->selection->pdata[i];

		if (condition->test == test_spans)
			return ((const SpanCondition *)condition)->name;
	}
	return UINT32_MAX;
}

MxCondition *mx_span_condition(MxAnalysis *analysis, uint32_t name, int64_t least, int64_t most,
			       const char *text, GError **error)
{
	const GPtrArray *threads = analysis->profile->threads;
	SpanCondition *self = mx_condition_new(sizeof(*self) + threads->len * sizeof(void *), text);
	g_autoptr(MxCondition) condition = &self->condition;
	size_t own = 0, detached = 0;

	condition->test = test_spans;
	condition->clear = clear_spans;
	condition->reach = (MxReach){ INT64_MAX, 0 };
	self->cpu_event = mx_profile_cpu_event(analysis->profile);
	self->name = name;
	self->count = threads->len;
	for (guint i = 0; i < threads->len; i++) {
		const GArray *spans = ((const MxThread *)threads->pdata[i])->spans;

		for (guint j = 0; spans && j < spans->len; j++) {
			const MxSpan *span = &g_array_index(spans, MxSpan, j);

			if (span->name != name || span->end - span->start < least ||
			    span->end - span->start > most)
				continue;
			if (span->is_detached) {
				detached++;
				continue;
			}
			own++;
			self->covers[i] =
				self->covers[i] ?: g_array_new(FALSE, FALSE, sizeof(MxReach));
			mx_cover_add(self->covers[i], span);
			condition->reach = (MxReach){ MIN(condition->reach.first, span->start),
						      MAX(condition->reach.last, span->end) };
		}
	}
	if (detached && !own) {
		mx_fail(error, MX_ERROR_UNSUPPORTED,
			"those spans are of tasks or virtual threads, whose samples mx cannot tell "
			"from those of others");
		return NULL;
	}
	if (detached)
		mx_analysis_warn(
			analysis,
			"%zu of those %zu spans are left out, since they are of tasks or of "
			"threads that mx did not see",
			detached, own + detached);
	return g_steal_pointer(&condition);
}
