#include "display/analysis/compilations.h"

#include "common/base/units.h"

/* A compiler tidies up after it has installed the code, and the times are those of polls. */
#define SLACK (20 * MX_MILLISECOND)
/* Each compiler thread may be at work on one method, for another tier or entry. */
#define MAX_RIVALS 8

bool mx_code_is_compilation(const MxProfile *profile, const MxCode *code)
{
	return (code->type == MX_CODE_COMPILED || code->type == MX_CODE_WRAPPER) &&
	       ((const MxProcess *)profile->processes->pdata[code->process])->is_jvm;
}

int mx_compilations_compare_ids(const void *a, const void *b, void *recorded)
{
	int64_t first = mx_code(recorded, ((const MxMoment *)a)->item)->compile_id;
	int64_t second = mx_code(recorded, ((const MxMoment *)b)->item)->compile_id;

	return (first > second) - (first < second);
}

static GArray *select_moments(MxAnalysis *analysis, bool deoptimizations, GError **error)
{
	const MxProfile *profile = analysis->profile;
	g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(MxMoment));

	if (!mx_require_jvm(profile, error))
		return NULL;
	for (guint i = 0; i < profile->recorded->codes->len; i++) {
		const MxCode *code = mx_code(profile->recorded, i);

		if (!mx_code_is_compilation(profile, code) ||
		    (deoptimizations && !code->deoptimized))
			continue;

		MxMoment moment = { deoptimizations ? code->invalidated : code->begun,
				    profile->processes->pdata[code->process], i };

		g_array_append_val(moments, moment);
	}
	/* This order stays among those with the same time, or none. */
	g_array_sort_with_data(moments, mx_compilations_compare_ids, profile->recorded);
	return mx_query_moments(analysis, moments, error) ? g_steal_pointer(&moments) : NULL;
}

GArray *mx_compilations_select(MxAnalysis *analysis, GError **error)
{
	return select_moments(analysis, false, error);
}

GArray *mx_deoptimizations_select(MxAnalysis *analysis, GError **error)
{
	return select_moments(analysis, true, error);
}

uint32_t mx_frame_method(const MxRecorded *recorded, const MxFrame *frame)
{
	if (frame->type != MX_FRAME_GENERATED)
		return 0;

	const MxCode *code = mx_code(recorded, frame->owner);

	return code->type == MX_CODE_INTERPRETER ? mx_scope(recorded, frame->scope)->method
						 : code->method;
}

typedef struct {
	const MxRecorded *recorded;
	const MxWork *work;
	GHashTable *by_method; /* a sorted GArray of MxMoment, for when its codes were installed */
} Candidates;

static GHashTable *index_by_method(const MxRecorded *recorded)
{
	GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	GHashTableIter each;

	for (guint i = 0; i < recorded->codes->len; i++) {
		const MxCode *code = mx_code(recorded, i);
		void *key = GUINT_TO_POINTER(code->method);

		if (code->type != MX_CODE_COMPILED || !code->method || code->installed == MX_NEVER)
			continue;
		if (!g_hash_table_contains(index, key))
			g_hash_table_insert(index, key,
					    g_array_new(FALSE, FALSE, sizeof(MxMoment)));
		g_array_append_vals(g_hash_table_lookup(index, key),
				    &(MxMoment){ .time = code->installed, .item = i }, 1);
	}
	g_hash_table_iter_init(&each, index);
	for (void *codes; g_hash_table_iter_next(&each, NULL, &codes);)
		mx_times_sort(codes);
	return index;
}

/* A compilation that failed has no code, so its samples are in none. */
static size_t code_being_made(G_GNUC_UNUSED const MxThread *thread, const MxSample *sample,
			      void *context)
{
	const Candidates *self = context;
	uint32_t method = sample->subject;
	const GArray *codes =
		method ? g_hash_table_lookup(self->by_method, GUINT_TO_POINTER(method)) : NULL;

	if (!codes)
		return SIZE_MAX;

	const MxStackWork *work = &self->work->stacks[sample->stack];
	guint next = mx_times_count_until(codes, sample->time - 1);
	int64_t least = SLACK;
	size_t nearest = SIZE_MAX;

	for (guint i = next - MIN(next, MAX_RIVALS); i < MIN(codes->len, next + MAX_RIVALS); i++) {
		uint32_t index = g_array_index(codes, MxMoment, i).item;
		const MxCode *code = mx_code(self->recorded, index);
		int64_t distance =
			MAX(0, MAX(code->begun - sample->time, sample->time - code->installed));

		if (distance < least && !(code->tier >= MX_TIER_C2 ? work->in_c1 : work->in_c2)) {
			least = distance;
			nearest = index;
		}
	}
	return nearest;
}

MxCodeTimes *mx_code_times_find(MxAnalysis *analysis, GError **error)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	g_autoptr(GHashTable) by_method = index_by_method(recorded);
	g_autoptr(MxCodeTimes) times = g_new0(MxCodeTimes, 1);

	times->work = mx_work_find(analysis, error);
	if (times->work)
		times->by_stack = mx_query_cpu_by_stack(analysis, error);
	if (times->by_stack)
		times->compiling = mx_query_cpu(analysis, code_being_made,
						&(Candidates){ recorded, times->work, by_method },
						recorded->codes->len, error);
	if (!times->compiling)
		return NULL;
	times->running = g_new0(int64_t, recorded->codes->len);
	for (guint i = 0; i < recorded->stacks->len; i++) {
		const MxFrame *frame = mx_frame(recorded, times->work->stacks[i].frame);

		if (frame->type == MX_FRAME_GENERATED)
			times->running[frame->owner] += times->by_stack[i];
	}
	return g_steal_pointer(&times);
}

void mx_code_times_free(MxCodeTimes *times)
{
	g_free(times->compiling);
	g_free(times->running);
	g_free(times->by_stack);
	mx_work_free(times->work);
	g_free(times);
}
