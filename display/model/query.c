#include "display/model/query.h"

#define BATCH 1024

typedef void (*Visit)(const MxThread *thread, const MxSample *samples, size_t count, void *context);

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
		scan->visit(thread, kept, count, scan->context);
	}
}

static bool scan_selection(MxAnalysis *analysis, Visit visit, void *context, GError **error)
{
	g_autoptr(GPtrArray) thread_tests = g_ptr_array_new();
	g_autoptr(GPtrArray) sample_tests = g_ptr_array_new();
	Scan scan = {
		thread_tests, sample_tests, 0, INT64_MAX, analysis->interrupt, visit, context
	};
	const GPtrArray *threads = analysis->profile->threads;
	GError *failure = NULL;

	for (guint i = 0; i < analysis->selection->len; i++) {
		MxCondition *condition = analysis->selection->pdata[i];

		if (condition->prepare && !condition->prepare(condition, analysis, error))
			return false;
		if (condition->test)
			g_ptr_array_add(condition->by_thread ? thread_tests : sample_tests,
					condition);
	}
	mx_analysis_clip(analysis, &scan.first, &scan.last);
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
			 size_t count, void *context)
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
	g_autoptr(GArray) weights = weigh_recorded_stacks(analysis, error);
	MxView *view = mx_analysis_view(analysis, analysis->mode);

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
	const MxKey *const *keys;
	size_t key_count;
	unsigned events;
	MxTree *groups;
	GArray *weights; /* MxWeight, @events for each group; zeros where there is none */
} GroupSums;

static void sum_by_group(const MxThread *thread, const MxSample *samples, size_t count,
			 void *context)
{
	GroupSums *self = context;

	for (const MxSample *sample = samples; sample < samples + count; sample++) {
		uint32_t group = 0;

		for (size_t i = 0; i < self->key_count; i++)
			group = mx_tree_child(self->groups, group,
					      self->keys[i]->value(thread, sample));

		size_t at = (size_t)group * self->events + sample->event;

		if (at >= self->weights->len)
			g_array_set_size(self->weights, at + 1);

		MxWeight *sum = &g_array_index(self->weights, MxWeight, at);

		*sum = (MxWeight){ group, sample->event, sum->weight + sample->weight };
	}
}

MxTally *mx_query_group(MxAnalysis *analysis, const MxKey *const *keys, size_t count,
			GError **error)
{
	g_autoptr(MxTree) groups = mx_tree_new();
	g_autoptr(GArray) weights = g_array_new(FALSE, TRUE, sizeof(MxWeight));
	GroupSums sums = { keys, count, analysis->profile->events->len, groups, weights };

	if (!scan_selection(analysis, sum_by_group, &sums, error))
		return NULL;
	return mx_tally_new(groups, weights, sums.events);
}
