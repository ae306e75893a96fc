#include "display/analysis/steady.h"

#include "common/base/units.h"
#include "display/analysis/compilations.h"
#include "display/query/scan.h"

#define MAX_BINS 65536
/* A steady state needs this much CPU time, and this part of all. */
#define MIN_STEADY_CPU (100 * MX_MILLISECOND)
#define MIN_STEADY_PART 10

typedef enum {
	WARM,
	COMPILING,
	BELOW_FINAL,
	STATES
} State;

/* The bins of time that cover the samples of one process. */
typedef struct {
	int64_t first, last, width;
	size_t samples;
	size_t start, count; /* among the bins of all processes */
} Timeline;

typedef struct {
	const MxRecorded *recorded;
	const MxWork *work;
	MxLateMethod *methods; /* by recorded method */
	Timeline *timelines;   /* by process */
	unsigned cpu_event;
} WarmupSearch;

/* Tiers 2 and 3 count and profile for C2, so tier 1, which does neither, is faster than both. */
static int rank(int tier)
{
	return tier == 1 ? 2 * MX_TIER_C2 - 1 : 2 * tier;
}

static void note_tier(MxLateMethod *method, const MxCode *code)
{
	if (rank(code->tier) > rank(method->final_tier)) {
		method->final_tier = code->tier;
		method->reached = code->installed;
	} else if (code->tier == method->final_tier) {
		method->reached = MIN(method->reached, code->installed);
	}
}

static MxLateMethod *find_final_tiers(const MxRecorded *recorded)
{
	MxLateMethod *methods = g_new0(MxLateMethod, recorded->methods->len);

	for (guint i = 0; i < recorded->codes->len; i++)
		if (mx_code(recorded, i)->type == MX_CODE_COMPILED)
			note_tier(&methods[mx_code(recorded, i)->method], mx_code(recorded, i));
	for (guint i = 0; i < recorded->frames->len; i++) {
		const MxFrame *frame = mx_frame(recorded, i);

		if (!frame->scope || mx_code(recorded, frame->owner)->type != MX_CODE_COMPILED)
			continue;
		for (uint32_t at = frame->scope; at; at = mx_scope(recorded, at)->parent)
			note_tier(&methods[mx_scope(recorded, at)->method],
				  mx_code(recorded, frame->owner));
	}
	return methods;
}

/* The method that runs in @sample if that is below its final tier, or 0. */
static uint32_t late_method(const WarmupSearch *search, const MxSample *sample)
{
	const MxStackWork *work = &search->work->stacks[sample->stack];
	const MxFrame *frame = mx_frame(search->recorded, work->frame);
	uint32_t method = mx_frame_method(search->recorded, frame);

	if (!method || (work->kind != MX_WORK_INTERPRETER && work->kind != MX_WORK_C1))
		return 0;

	int tier = work->kind == MX_WORK_C1 ? mx_code(search->recorded, frame->owner)->tier : 0;

	return rank(tier) < rank(search->methods[method].final_tier) ? method : 0;
}

static size_t classify_by_method(const MxThread *thread, const MxSample *sample, void *context)
{
	WarmupSearch *search = context;
	uint32_t method = late_method(search, sample);

	if (!method || !thread->process->is_jvm)
		return SIZE_MAX;
	search->methods[method].process = thread->process;
	return 2 * (size_t)method + (search->work->stacks[sample->stack].kind == MX_WORK_C1);
}

static int compare_late(const void *a, const void *b)
{
	const MxLateMethod *first = a, *second = b;
	int64_t lead =
		first->interpreted + first->compiled - second->interpreted - second->compiled;

	return (lead < 0) - (lead > 0);
}

static bool find_late(MxAnalysis *analysis, WarmupSearch *search, GArray *late, GError **error)
{
	size_t count = search->recorded->methods->len;
	g_autofree int64_t *times =
		mx_query_cpu(analysis, classify_by_method, search, 2 * count, error);

	for (size_t i = 0; times && i < count; i++) {
		MxLateMethod method = search->methods[i];

		method.method = i;
		method.interpreted = times[2 * i];
		method.compiled = times[2 * i + 1];
		if (method.interpreted || method.compiled)
			g_array_append_val(late, method);
	}
	g_array_sort(late, compare_late);
	return times;
}

static void extend_timeline(const MxThread *thread, const MxSample *samples, size_t count,
			    void *context, G_GNUC_UNUSED GError **failure)
{
	const WarmupSearch *search = context;
	Timeline *line = &search->timelines[thread->process->index];

	for (const MxSample *sample = samples; sample < samples + count; sample++) {
		if (sample->event != search->cpu_event || !thread->process->is_jvm)
			continue;
		line->first = MIN(line->samples ? line->first : INT64_MAX, sample->time);
		line->last = MAX(line->last, sample->time);
		line->samples++;
	}
}

/* Returns the number of all bins. */
static size_t divide_timelines(const MxProfile *profile, Timeline *timelines)
{
	size_t count = 0;

	for (Timeline *line = timelines; line < timelines + profile->processes->len; line++) {
		int64_t most = (int64_t)MIN(16 * line->samples, MAX_BINS);

		if (!line->samples)
			continue;
		line->width =
			MX_MILLISECOND * ((line->last - line->first) / MX_MILLISECOND / most + 1);
		line->start = count;
		line->count = (line->last - line->first) / line->width + 1;
		count += line->count;
	}
	return count;
}

static size_t classify_by_time(const MxThread *thread, const MxSample *sample, void *context)
{
	const WarmupSearch *search = context;
	const Timeline *line = &search->timelines[thread->process->index];
	MxWorkKind kind = mx_work_of(search->work, thread, sample);

	if (!line->count || kind == MX_WORK_UNSAMPLED)
		return SIZE_MAX;

	State state = kind == MX_WORK_COMPILER      ? COMPILING
		      : late_method(search, sample) ? BELOW_FINAL
						    : WARM;

	return (line->start + (sample->time - line->first) / line->width) * STATES + state;
}

/* A moment, with the CPU time until then and warm-up's excess over its allowed share of that. */
typedef struct {
	int64_t time, cpu;
	__int128 excess;
} Point;

static bool is_long_enough(const Point *from, const Point *to, int64_t total)
{
	return to->cpu - from->cpu >= MAX(MIN_STEADY_CPU, total / MIN_STEADY_PART);
}

/* A lasting steady state begins where the excess peaks. Another is where it falls furthest. */
static MxVerdict judge(const Timeline *line, const int64_t *times)
{
	MxVerdict verdict = { .steady = MX_NEVER, .until = MX_NEVER };
	Point now = { 0 }, peak = { 0 }, top = { 0 }, bottom = { 0 };

	for (size_t i = 0; i < line->count; i++) {
		const int64_t *bin = times + (line->start + i) * STATES;
		int64_t start = line->first + (int64_t)i * line->width;

		if (!now.cpu)
			peak.time = start;
		verdict.compiling += bin[COMPILING];
		verdict.below_final += bin[BELOW_FINAL];
		now.time = start + line->width;
		now.cpu += bin[WARM] + bin[COMPILING] + bin[BELOW_FINAL];
		now.excess = (__int128)(verdict.compiling + verdict.below_final) * 100 -
			     (__int128)now.cpu * MX_STEADY_PERCENT;
		if (now.excess > peak.excess)
			peak = now;
		if (peak.excess - now.excess > top.excess - bottom.excess) {
			top = peak;
			bottom = now;
		}
	}
	verdict.before = verdict.total = now.cpu;
	if (is_long_enough(&peak, &now, now.cpu)) {
		verdict.steady = peak.time;
		verdict.before = peak.cpu;
	} else if (is_long_enough(&top, &bottom, now.cpu)) {
		verdict.steady = top.time;
		verdict.before = top.cpu;
		verdict.until = bottom.time;
	}
	return verdict;
}

static bool find_verdicts(MxAnalysis *analysis, WarmupSearch *search, GArray *verdicts,
			  GError **error)
{
	const MxProfile *profile = analysis->profile;
	size_t bins = divide_timelines(profile, search->timelines);
	g_autofree bool *compiled = g_new0(bool, profile->processes->len);
	g_autofree int64_t *times =
		mx_query_cpu(analysis, classify_by_time, search, bins * STATES, error);

	for (guint i = 0; i < search->recorded->codes->len; i++)
		if (mx_code(search->recorded, i)->type == MX_CODE_COMPILED)
			compiled[mx_code(search->recorded, i)->process] = true;
	for (guint i = 0; times && i < profile->processes->len; i++) {
		MxVerdict verdict = judge(&search->timelines[i], times);

		verdict.process = profile->processes->pdata[i];
		verdict.compiled = compiled[i];
		if (verdict.total)
			g_array_append_val(verdicts, verdict);
	}
	return times;
}

MxWarmup *mx_warmup_find(MxAnalysis *analysis, const MxWork *work, GError **error)
{
	const MxProfile *profile = analysis->profile;
	g_autofree MxLateMethod *methods = find_final_tiers(profile->recorded);
	g_autofree Timeline *timelines = g_new0(Timeline, profile->processes->len);
	g_autoptr(MxWarmup) warmup = g_new(MxWarmup, 1);
	WarmupSearch search = { profile->recorded, work, methods, timelines,
				mx_profile_cpu_event(profile) };

	warmup->verdicts = g_array_new(FALSE, FALSE, sizeof(MxVerdict));
	warmup->late = g_array_new(FALSE, FALSE, sizeof(MxLateMethod));
	if (!mx_scan_all(analysis, NULL, extend_timeline, &search, error) ||
	    !find_verdicts(analysis, &search, warmup->verdicts, error) ||
	    !find_late(analysis, &search, warmup->late, error))
		return NULL;
	return g_steal_pointer(&warmup);
}

void mx_warmup_free(MxWarmup *warmup)
{
	g_array_unref(warmup->verdicts);
	g_array_unref(warmup->late);
	g_free(warmup);
}
