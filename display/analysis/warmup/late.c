#include "display/analysis/warmup/late.h"

#include "display/analysis/compilations.h"

typedef struct {
	const MxJitHistory *history;
	const MxProcess **processes; /* by recorded method */
} LateSearch;

uint32_t mx_late_method_of(const MxJitHistory *history, const MxSample *sample)
{
	const MxStackWork *work = &history->work->stacks[sample->stack];
	const MxFrame *frame = mx_frame(history->recorded, work->frame);
	uint32_t method = mx_frame_method(history->recorded, frame);

	if (!method || (work->kind != MX_WORK_INTERPRETER && work->kind != MX_WORK_C1))
		return 0;

	int tier = work->kind == MX_WORK_C1 ? mx_code(history->recorded, frame->owner)->tier : 0;

	return mx_tier_rank(tier) < mx_tier_rank(history->methods[method].final_tier) ? method : 0;
}

static size_t classify(const MxThread *thread, const MxSample *sample, void *context)
{
	const LateSearch *search = context;
	uint32_t method = mx_late_method_of(search->history, sample);

	if (!method || !thread->process->is_jvm)
		return SIZE_MAX;
	search->processes[method] = thread->process;
	return 2 * (size_t)method +
	       (search->history->work->stacks[sample->stack].kind == MX_WORK_C1);
}

static int compare_late(const void *a, const void *b)
{
	const MxLateMethod *first = a, *second = b;
	int64_t lead =
		first->interpreted + first->compiled - second->interpreted - second->compiled;

	return (lead < 0) - (lead > 0);
}

GArray *mx_late_methods(MxAnalysis *analysis, const MxJitHistory *history, GError **error)
{
	size_t count = history->recorded->methods->len;
	g_autofree const MxProcess **processes = g_new0(const MxProcess *, count);
	g_autofree int64_t *times = mx_query_cpu(
		analysis, classify, &(LateSearch){ history, processes }, 2 * count, error);

	if (!times)
		return NULL;

	GArray *late = g_array_new(FALSE, FALSE, sizeof(MxLateMethod));

	for (size_t i = 0; i < count; i++) {
		MxLateMethod method = { i,
					processes[i],
					history->methods[i].final_tier,
					history->methods[i].reached,
					times[2 * i],
					times[2 * i + 1] };

		if (method.interpreted || method.compiled)
			g_array_append_val(late, method);
	}
	g_array_sort(late, compare_late);
	return late;
}
