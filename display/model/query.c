#include "display/model/query.h"

#define BATCH 1024

typedef void (*Visit)(const MxThread *thread, const MxSample *samples, size_t count, void *context,
		      GError **failure);

typedef struct {
	GPtrArray *thread_tests; /* MxCondition */
	GPtrArray *sample_tests;
	int64_t first, last;
	const MxInterrupt *interrupt;
	Visit visit;
	void *context;
} Scan;

static size_t count_until(const MxThread *thread, int64_t last)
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

static bool meets(const GPtrArray *tests, const MxThread *thread, const MxSample *sample,
		  GError **failure)
{
	for (guint i = 0; i < tests->len; i++) {
		MxCondition *condition = tests->pdata[i];

		if (!condition->test(condition, thread, sample, failure))
			return false;
	}
	return true;
}

static void scan_thread(const Scan *scan, const MxThread *thread, GError **failure)
{
	size_t at = count_until(thread, scan->first - 1), end = count_until(thread, scan->last);
	MxSample kept[BATCH];

	if (at >= end || !meets(scan->thread_tests, thread, &thread->samples[at], failure))
		return;
	while (at < end && !*failure && mx_may_continue(scan->interrupt, failure)) {
		size_t count = 0;

		for (size_t stop = MIN(end, at + BATCH); at < stop && !*failure; at++)
			if (meets(scan->sample_tests, thread, &thread->samples[at], failure))
				kept[count++] = thread->samples[at];
		scan->visit(thread, kept, count, scan->context, failure);
	}
}

static void clear_scan(Scan *scan)
{
	g_ptr_array_unref(scan->thread_tests);
	g_ptr_array_unref(scan->sample_tests);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scan, clear_scan)

static bool prepare_scan(Scan *scan, MxAnalysis *analysis, GError **error)
{
	scan->thread_tests = g_ptr_array_new();
	scan->sample_tests = g_ptr_array_new();
	scan->last = INT64_MAX;
	scan->interrupt = analysis->interrupt;
	for (guint i = 0; i < analysis->selection->len; i++) {
		MxCondition *condition = analysis->selection->pdata[i];

		if (condition->prepare && !condition->prepare(condition, analysis, error))
			return false;
		if (condition->test)
			g_ptr_array_add(condition->by_thread ? scan->thread_tests
							     : scan->sample_tests,
					condition);
	}
	mx_analysis_clip(analysis, &scan->first, &scan->last);
	return true;
}

static bool scan_selection(MxAnalysis *analysis, Visit visit, void *context, GError **error)
{
	g_auto(Scan) scan = { .visit = visit, .context = context };
	const GPtrArray *threads = analysis->profile->threads;
	GError *failure = NULL;

	if (!prepare_scan(&scan, analysis, error))
		return false;
	for (guint i = 0; i < threads->len && !failure; i++)
		scan_thread(&scan, threads->pdata[i], &failure);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

typedef struct {
	unsigned events;
	int64_t *sums;   /* @events for each recorded stack */
	GArray *weights; /* MxWeight, of recorded stacks: where @sums is not 0 */
} StackSums;

static void sum_by_stack(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples,
			 size_t count, void *context, G_GNUC_UNUSED GError **failure)
{
	StackSums *self = context;

	for (const MxSample *sample = samples; sample < samples + count; sample++) {
		int64_t *sum = &self->sums[(size_t)sample->stack * self->events + sample->event];

		if (!*sum && sample->weight)
			g_array_append_vals(self->weights,
					    &(MxWeight){ sample->stack, sample->event, 0 }, 1);
		*sum += sample->weight;
	}
}

static GArray *weigh_recorded_stacks(MxAnalysis *analysis, GError **error)
{
	unsigned events = analysis->profile->events->len;
	g_autofree int64_t *sums =
		g_new0(int64_t, (size_t)analysis->profile->recorded->stacks->len * events);
	g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(MxWeight));

	if (!scan_selection(analysis, sum_by_stack, &(StackSums){ events, sums, weights }, error))
		return NULL;
	for (guint i = 0; i < weights->len; i++) {
		MxWeight *weight = &g_array_index(weights, MxWeight, i);

		weight->weight = sums[(size_t)weight->node * events + weight->event];
	}
	return g_steal_pointer(&weights);
}

MxTally *mx_query_stacks(MxAnalysis *analysis, GError **error)
{
	return mx_query_view(analysis, mx_analysis_view(analysis, analysis->mode), error);
}

MxTally *mx_query_view(MxAnalysis *analysis, MxView *view, GError **error)
{
	g_autoptr(GArray) weights = weigh_recorded_stacks(analysis, error);

	if (!weights)
		return NULL;
	for (guint i = 0; i < weights->len; i++) {
		MxWeight *weight = &g_array_index(weights, MxWeight, i);

		weight->node = mx_view_map(view, weight->node, error);
		if (!weight->node || !mx_may_continue(analysis->interrupt, error))
			return NULL;
	}
	return mx_tally_new(mx_view_tree(view), weights, analysis->profile->events->len);
}

typedef struct {
	MxPathFunc path_of;
	void *context;
	unsigned events;
	MxTree *paths;
	GArray *weights; /* MxWeight, @events for each path; zeros where there is none */
} PathSums;

static void sum_by_path(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, GError **failure)
{
	PathSums *self = context;

	for (const MxSample *sample = samples; sample < samples + count && !*failure; sample++) {
		uint32_t path = self->path_of(thread, sample, self->paths, self->context, failure);
		size_t at = (size_t)path * self->events + sample->event;

		if (at >= self->weights->len)
			g_array_set_size(self->weights, at + 1);

		MxWeight *sum = &g_array_index(self->weights, MxWeight, at);

		*sum = (MxWeight){ path, sample->event, sum->weight + sample->weight };
	}
}

MxTally *mx_query_paths(MxAnalysis *analysis, MxPathFunc path_of, void *context, GError **error)
{
	g_autoptr(MxTree) paths = mx_tree_new();
	g_autoptr(GArray) weights = g_array_new(FALSE, TRUE, sizeof(MxWeight));
	PathSums sums = { path_of, context, analysis->profile->events->len, paths, weights };

	if (!scan_selection(analysis, sum_by_path, &sums, error))
		return NULL;
	return mx_tally_new(paths, weights, sums.events);
}

typedef struct {
	const MxKey *const *keys;
	size_t count;
} KeyChain;

static uint32_t path_of_keys(const MxThread *thread, const MxSample *sample, MxTree *paths,
			     void *context, G_GNUC_UNUSED GError **error)
{
	const KeyChain *chain = context;
	uint32_t path = 0;

	for (size_t i = 0; i < chain->count; i++)
		path = mx_tree_child(paths, path, chain->keys[i]->value(thread, sample));
	return path;
}

MxTally *mx_query_group(MxAnalysis *analysis, const MxKey *const *keys, size_t count,
			GError **error)
{
	return mx_query_paths(analysis, path_of_keys, &(KeyChain){ keys, count }, error);
}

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
	g_autofree int64_t *sums = g_new0(int64_t, count + 1);
	ClassSums self = { classify, context, mx_profile_cpu_event(analysis->profile), count,
			   sums };

	return scan_selection(analysis, sum_by_class, &self, error) ? g_steal_pointer(&sums) : NULL;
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

/* The selected threads of each process, as a chain of one more than their indexes. */
typedef struct {
	uint32_t *first; /* by process */
	uint32_t *next;  /* by thread */
} ThreadChains;

static bool could_be_sampled(const Scan *scan, const GPtrArray *threads, const ThreadChains *chains,
			     const MxMoment *moment, GError **failure)
{
	MxSample sample = { .time = MAX(moment->time, 0), .stack = MX_STACK_EMPTY };

	if (sample.time < scan->first || sample.time > scan->last)
		return false;
	for (uint32_t at = chains->first[moment->process->index]; at && !*failure;
	     at = chains->next[at - 1])
		if (meets(scan->sample_tests, threads->pdata[at - 1], &sample, failure))
			return true;
	return false;
}

bool mx_query_moments(MxAnalysis *analysis, GArray *moments, GError **error)
{
	const GPtrArray *threads = analysis->profile->threads;
	g_autofree uint32_t *first = g_new0(uint32_t, analysis->profile->processes->len);
	g_autofree uint32_t *next = g_new0(uint32_t, threads->len);
	g_auto(Scan) scan = { 0 };
	GError *failure = NULL;
	guint kept = 0;

	if (!prepare_scan(&scan, analysis, error))
		return false;
	for (guint i = 0; i < threads->len && !failure; i++) {
		const MxThread *thread = threads->pdata[i];

		if (meets(scan.thread_tests, thread, &(MxSample){ 0 }, &failure)) {
			next[i] = first[thread->process->index];
			first[thread->process->index] = i + 1;
		}
	}
	for (guint i = 0; i < moments->len && !failure && mx_may_continue(scan.interrupt, &failure);
	     i++) {
		MxMoment moment = g_array_index(moments, MxMoment, i);

		if (could_be_sampled(&scan, threads, &(ThreadChains){ first, next }, &moment,
				     &failure))
			g_array_index(moments, MxMoment, kept++) = moment;
	}
	mx_times_sort(g_array_set_size(moments, kept));
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

static size_t span_of(const MxThread *thread, const MxSample *sample, void *context)
{
	const GArray *spans = context;

	return mx_spans_find((const MxSpan *)spans->data, spans->len, thread->process->experiment,
			     sample->time);
}

int64_t *mx_query_spans(MxAnalysis *analysis, GArray *spans, GError **error)
{
	g_autofree int64_t *times = mx_query_cpu(analysis, span_of, spans, spans->len, error);
	g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(MxMoment));
	g_autofree bool *starts_inside = g_new0(bool, spans->len);
	guint kept = 0;

	for (guint i = 0; i < spans->len; i++) {
		const MxSpan *span = &g_array_index(spans, MxSpan, i);
		MxMoment start = { span->first, span->experiment->founder, i };

		if (start.process)
			g_array_append_val(starts, start);
	}
	if (!times || !mx_query_moments(analysis, starts, error))
		return NULL;
	for (guint i = 0; i < starts->len; i++)
		starts_inside[g_array_index(starts, MxMoment, i).item] = true;
	for (guint i = 0; i < spans->len; i++) {
		if (!times[i] && !starts_inside[i])
			continue;
		times[kept] = times[i];
		g_array_index(spans, MxSpan, kept++) = g_array_index(spans, MxSpan, i);
	}
	g_array_set_size(spans, kept);
	return g_steal_pointer(&times);
}
