/* The queries whose answer is not a tally, and so has no room for sides. */
#include "common/base/pages.h"
#include "display/query/query.h"
#include "display/query/scan.h"
#include "display/query/times.h"

typedef struct {
	MxClassifier classify;
	void *context;
	unsigned event;
	size_t count;
	int64_t *sums;
} ClassSums;

static void sum_by_class(const MxThread *thread, const MxSample *samples, size_t count,
			 void *context, G_GNUC_UNUSED GError **failure)
{
	const ClassSums *self = context;

	for (const MxSample *sample = samples; sample < samples + count; sample++) {
		if (sample->event != self->event)
			continue;

		size_t class = self->classify(thread, sample, self->context);

		if (class < self->count)
			self->sums[class] += sample->weight;
	}
}

int64_t *mx_query_cpu(MxAnalysis *analysis, MxClassifier classify, void *context, size_t count,
		      GError **error)
{
	g_autofree int64_t *sums = mx_pages_make_huge(g_new0(int64_t, count + 1));
	ClassSums self = { classify, context, mx_profile_cpu_event(analysis->profile), count,
			   sums };
	/* The reports that ask this ask several times. */
	g_auto(MxScan) scan = { .expects_more = true };

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, error) ||
	    !mx_scan_run(&scan, sum_by_class, &self, error))
		return NULL;
	return g_steal_pointer(&sums);
}

static size_t stack_of(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample,
		       G_GNUC_UNUSED void *context)
{
	return sample->stack;
}

int64_t *mx_query_cpu_by_stack(MxAnalysis *analysis, GError **error)
{
	return mx_query_cpu(analysis, stack_of, NULL, analysis->profile->recorded->stacks->len,
			    error);
}

static size_t note_stack(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample, void *stacks)
{
	mx_bits_add(stacks, sample->stack);
	return sample->stack;
}

GArray *mx_query_cpu_of_stacks(MxAnalysis *analysis, GError **error)
{
	guint count = analysis->profile->recorded->stacks->len;
	g_autofree MxBits *stacks = mx_bits_new(count);
	g_autofree int64_t *times = mx_query_cpu(analysis, note_stack, stacks, count, error);
	GArray *weights = times ? g_array_new(FALSE, FALSE, sizeof(MxWeight)) : NULL;

	for (uint32_t stack = 0; weights && (stack = mx_bits_above(stacks, stack));)
		if (times[stack])
			g_array_append_vals(weights, &(MxWeight){ stack, 0, times[stack] }, 1);
	return weights;
}

/* The selected threads of each process, as a chain of one more than their indexes. */
typedef struct {
	uint32_t *first; /* by process */
	uint32_t *next;  /* by thread */
} ThreadChains;

static bool could_be_sampled(const MxScan *scan, const GPtrArray *threads,
			     const ThreadChains *chains, const MxMoment *moment, GError **failure)
{
	MxSample sample = { .time = MAX(moment->time, 0), .stack = MX_STACK_EMPTY };

	if (sample.time < scan->first || sample.time > scan->last)
		return false;
	for (uint32_t at = chains->first[moment->process->index]; at && !*failure;
	     at = chains->next[at - 1])
		if (mx_scan_meets(scan->sample_tests, threads->pdata[at - 1], &sample, failure))
			return true;
	return false;
}

bool mx_query_moments(MxAnalysis *analysis, GArray *moments, GError **error)
{
	const GPtrArray *threads = analysis->profile->threads;
	g_autofree uint32_t *first = g_new0(uint32_t, analysis->profile->processes->len);
	g_autofree uint32_t *next = g_new0(uint32_t, threads->len);
	g_auto(MxScan) scan = { 0 };
	GError *failure = NULL;
	guint kept = 0;

	if (!mx_scan_prepare(&scan, analysis, analysis->selection, error))
		return false;
	for (guint i = 0; i < threads->len && !failure; i++) {
		const MxThread *thread = threads->pdata[i];

		if (mx_scan_meets(scan.thread_tests, thread, &(MxSample){ 0 }, &failure)) {
			next[i] = first[thread->process->index];
			first[thread->process->index] = i + 1;
		}
	}
	for (guint i = 0;
	     i < moments->len && !failure && mx_may_continue(analysis->interrupt, &failure); i++) {
		MxMoment moment = g_array_index(moments, MxMoment, i);

		if (could_be_sampled(&scan, threads, &(ThreadChains){ first, next }, &moment,
				     &failure))
			g_array_index(moments, MxMoment, kept++) = moment;
	}
	mx_times_sort(g_array_set_size(moments, kept));
	return mx_pass_on(failure, error);
}

static size_t window_of(const MxThread *thread, const MxSample *sample, void *context)
{
	const GArray *windows = context;

	return mx_windows_find((const MxWindow *)windows->data, windows->len,
			       thread->process->experiment, sample->time);
}

int64_t *mx_query_windows(MxAnalysis *analysis, GArray *windows, GError **error)
{
	g_autofree int64_t *times = mx_query_cpu(analysis, window_of, windows, windows->len, error);
	g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(MxMoment));
	g_autofree bool *starts_inside = g_new0(bool, windows->len);
	guint kept = 0;

	for (guint i = 0; times && i < windows->len; i++) {
		const MxWindow *window = &g_array_index(windows, MxWindow, i);
		MxMoment start = { window->first, window->experiment->founder, i };

		if (start.process)
			g_array_append_val(starts, start);
		else if (!mx_window_is_selected(analysis, window, &starts_inside[i], error))
			return NULL;
	}
	if (!times || !mx_query_moments(analysis, starts, error))
		return NULL;
	for (guint i = 0; i < starts->len; i++)
		starts_inside[g_array_index(starts, MxMoment, i).item] = true;
	for (guint i = 0; i < windows->len; i++) {
		if (!times[i] && !starts_inside[i])
			continue;
		times[kept] = times[i];
		g_array_index(windows, MxWindow, kept++) = g_array_index(windows, MxWindow, i);
	}
	g_array_set_size(windows, kept);
	return g_steal_pointer(&times);
}
