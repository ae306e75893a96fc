#include "display/analysis/warmup/standing.h"

#include "display/analysis/compilations.h"

/* HotSpot leaves getters and the like to C1 for good. None has more bytecodes than this. */
#define TRIVIAL_BYTES 15

static MxPair key_of(const MxScope *place)
{
	return (MxPair){ place->method, (uint32_t)place->position };
}

uint32_t mx_jit_history_site(MxJitHistory *history, const MxScope *place)
{
	bool is_new;
	uint32_t index = mx_intern(&history->site_ids, key_of(place), &is_new);

	if (is_new)
		g_array_append_vals(
			history->sites,
			&(MxTrapSite){ *place, .first = MX_NEVER, .polluted = MX_NEVER }, 1);
	return index;
}

static void note_tier(MxMethodHistory *method, const MxCode *code)
{
	int64_t *latest = &method->latest[CLAMP(code->tier, 0, MX_TIER_C2)];

	*latest = MAX(*latest, code->installed);
	if (mx_tier_rank(code->tier) > mx_tier_rank(method->final_tier)) {
		method->final_tier = code->tier;
		method->reached = code->installed;
	} else if (code->tier == method->final_tier) {
		method->reached = MIN(method->reached, code->installed);
	}
}

static void add_moment(GArray **moments, int64_t time, uint32_t item)
{
	*moments = *moments ?: g_array_new(FALSE, FALSE, sizeof(MxMoment));
	g_array_append_vals(*moments, &(MxMoment){ .time = time, .item = item }, 1);
}

static void note_trap(MxJitHistory *history, const MxCode *code)
{
	uint32_t index = mx_jit_history_site(
		history, code->site.method ? &code->site
					   : &(MxScope){ .method = code->method, .position = -1 });
	MxTrapSite *site = &g_array_index(history->sites, MxTrapSite, index);

	if (!site->count++ || code->invalidated < site->first) {
		site->first = code->invalidated;
		site->reason = code->trap;
	}
	if (code->site.method && code->trap &&
	    (strstr(code->trap, "class_check") || strstr(code->trap, "bimorphic")))
		site->polluted = site->polluted == MX_NEVER
					 ? code->invalidated
					 : MIN(site->polluted, code->invalidated);
	add_moment(&history->methods[code->method].setbacks, code->invalidated, index);
}

static void count_repeats(MxJitHistory *history, const GArray *setbacks, unsigned *counts)
{
	const MxMoment *first = (const MxMoment *)setbacks->data, *end = first + setbacks->len;

	for (const MxMoment *each = first; each < end; each++) {
		MxTrapSite *site = &g_array_index(history->sites, MxTrapSite, each->item);

		counts[each->item]++;
		site->repeats = MAX(site->repeats, counts[each->item]);
	}
	for (const MxMoment *each = first; each < end; each++)
		counts[each->item] = 0;
}

static void add_own_codes(MxJitHistory *history)
{
	const MxRecorded *recorded = history->recorded;

	for (guint i = 0; i < recorded->codes->len; i++) {
		const MxCode *code = mx_code(recorded, i);

		if (code->type != MX_CODE_COMPILED || !code->method)
			continue;
		note_tier(&history->methods[code->method], code);
		add_moment(&history->methods[code->method].codes, code->installed, i);
		if (code->deoptimized && code->tier >= MX_TIER_C2)
			note_trap(history, code);
	}

	g_autofree unsigned *counts = g_new0(unsigned, history->sites->len);

	for (guint i = 0; i < recorded->methods->len; i++) {
		MxMethodHistory *method = &history->methods[i];

		if (method->codes)
			mx_times_sort(method->codes);
		if (method->setbacks) {
			mx_times_sort(method->setbacks);
			count_repeats(history, method->setbacks, counts);
		}
	}
}

/* The calls that were inlined in code that was deoptimised by an unknown trap, and when it last
 * was. */
typedef struct {
	MxInterner ids;
	GArray *times;
} LostCalls;

/* A call, as part of the code of @root. */
static MxPair key_within(uint32_t root, const MxScope *call)
{
	return (MxPair){ (uint64_t)root << 32 | call->method, (uint32_t)call->position };
}

/* A burst of traps outruns the JVM's log. But a call that was inlined until then tells of its own.
 */
static void note_lost_inlining(LostCalls *lost, const MxCode *code, const MxScope *call)
{
	bool is_new;
	uint32_t id = mx_intern(&lost->ids, key_within(code->method, call), &is_new);

	if (is_new)
		g_array_append_val(lost->times, code->invalidated);
	g_array_index(lost->times, int64_t, id - 1) =
		MAX(g_array_index(lost->times, int64_t, id - 1), code->invalidated);
}

static void infer_pollution(MxJitHistory *history, const LostCalls *lost, const MxCode *code,
			    const MxScope *call)
{
	uint32_t id = mx_interner_find(&lost->ids, key_within(code->method, call));
	int64_t time = id ? g_array_index(lost->times, int64_t, id - 1) : INT64_MAX;

	if (time > code->installed)
		return;

	uint32_t index = mx_jit_history_site(history, call);
	MxTrapSite *site = &g_array_index(history->sites, MxTrapSite, index);

	if (site->polluted == MX_NEVER)
		site->first = site->polluted = time;
}

static void add_inferred_pollution(MxJitHistory *history, const LostCalls *lost)
{
	const MxRecorded *recorded = history->recorded;

	for (guint i = 0; lost->times->len && i < recorded->stacks->len; i++) {
		const MxFrame *frame = mx_frame(recorded, history->work->stacks[i].frame);

		if (history->work->stacks[i].is_dispatching && frame->scope &&
		    mx_code(recorded, frame->owner)->tier >= MX_TIER_C2)
			infer_pollution(history, lost, mx_code(recorded, frame->owner),
					mx_scope(recorded, frame->scope));
	}
}

static void add_inlined(MxJitHistory *history, LostCalls *lost)
{
	const MxRecorded *recorded = history->recorded;

	for (guint i = 0; i < recorded->frames->len; i++) {
		const MxFrame *frame = mx_frame(recorded, i);
		const MxCode *code = mx_code(recorded, frame->scope ? frame->owner : 0);
		bool lacks_trap = code->deoptimized && !code->trap && code->tier >= MX_TIER_C2;

		for (uint32_t at = frame->scope; at && code->type == MX_CODE_COMPILED;
		     at = mx_scope(recorded, at)->parent) {
			note_tier(&history->methods[mx_scope(recorded, at)->method], code);
			if (lacks_trap && at != frame->scope)
				note_lost_inlining(lost, code, mx_scope(recorded, at));
		}
	}
}

MxJitHistory *mx_jit_history_new(MxAnalysis *analysis, GError **error)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	MxWork *work = mx_work_find(analysis, error);

	if (!work)
		return NULL;

	MxJitHistory *history = g_new(MxJitHistory, 1);
	g_autoptr(GArray) lost_at = g_array_new(FALSE, FALSE, sizeof(int64_t));
	LostCalls lost = { .times = lost_at };

	*history = (MxJitHistory){ recorded,
				   work,
				   g_new(MxMethodHistory, recorded->methods->len),
				   g_array_new(FALSE, TRUE, sizeof(MxTrapSite)),
				   { 0 } };
	g_array_set_size(history->sites, 1);
	for (guint i = 0; i < recorded->methods->len; i++)
		history->methods[i] =
			(MxMethodHistory){ .reached = MX_NEVER,
					   .latest = { [0 ... MX_TIER_C2] = MX_NEVER } };
	add_own_codes(history);
	add_inlined(history, &lost);
	add_inferred_pollution(history, &lost);
	mx_interner_forget(&lost.ids);
	return history;
}

void mx_jit_history_free(MxJitHistory *history)
{
	for (guint i = 0; i < history->recorded->methods->len; i++) {
		g_clear_pointer(&history->methods[i].codes, g_array_unref);
		g_clear_pointer(&history->methods[i].setbacks, g_array_unref);
	}
	mx_interner_forget(&history->site_ids);
	g_array_unref(history->sites);
	g_free(history->methods);
	mx_work_free(history->work);
	g_free(history);
}

static const MxMoment *last_setback(const MxJitHistory *history, uint32_t method, int64_t time)
{
	const GArray *setbacks = history->methods[method].setbacks;
	uint32_t count = setbacks ? mx_times_count_until(setbacks, time) : 0;

	return count ? &g_array_index(setbacks, MxMoment, count - 1) : NULL;
}

uint32_t mx_jit_history_setback(const MxJitHistory *history, uint32_t method, int64_t time)
{
	const MxMoment *setback = last_setback(history, method, time);

	return setback ? setback->item : 0;
}

static bool will_rise(const MxMethodHistory *method, int tier, int64_t time)
{
	for (int better = 1; better <= MX_TIER_C2; better++)
		if (mx_tier_rank(better) > mx_tier_rank(tier) && method->latest[better] > time)
			return true;
	return false;
}

static uint32_t outermost_line(const MxRecorded *recorded, uint32_t scope)
{
	while (mx_scope(recorded, scope)->parent)
		scope = mx_scope(recorded, scope)->parent;
	return mx_scope(recorded, scope)->line;
}

/* A method that moves to another caller's code has not warmed up any further. */
static void place_at_top(const MxJitHistory *history, const MxStackWork *work, MxStanding *standing)
{
	const MxFrame *frame = mx_frame(history->recorded, work->frame);
	const MxCode *code = mx_code(history->recorded, frame->owner);
	const MxScope *scope = mx_scope(history->recorded, frame->scope);
	uint32_t site =
		work->is_dispatching ? mx_interner_find(&history->site_ids, key_of(scope)) : 0;

	standing->state = MX_AT_TOP;
	standing->ready =
		MIN(history->methods[scope->method ?: standing->method].reached, code->installed);
	if (site && mx_trap_site(history, site)->polluted != MX_NEVER &&
	    mx_trap_site(history, site)->polluted <= code->installed) {
		standing->site = site;
		standing->ready = mx_trap_site(history, site)->polluted;
	}
}

MxStanding mx_standing_of(const MxJitHistory *history, const MxSample *sample)
{
	const MxRecorded *recorded = history->recorded;
	const MxStackWork *work = &history->work->stacks[sample->stack];
	const MxFrame *frame = mx_frame(recorded, work->frame);
	MxStanding standing = { .method = mx_frame_method(recorded, frame), .ready = MX_NEVER };

	if (work->kind == MX_WORK_NATIVE && work->has_java && !work->is_loading)
		return (MxStanding){ MX_AT_TOP, .ready = MX_NEVER };
	if (!standing.method || work->kind > MX_WORK_C2)
		return (MxStanding){ .state = MX_NOT_JAVA };

	const MxCode *code = mx_code(recorded, frame->owner);

	standing.tier = work->kind == MX_WORK_INTERPRETER ? 0 : code->tier;
	if (standing.tier >= MX_TIER_C2 ||
	    (standing.tier == 1 &&
	     mx_method(recorded, standing.method)->record.size <= TRIVIAL_BYTES)) {
		place_at_top(history, work, &standing);
		return standing;
	}
	if (mx_stack(recorded, sample->stack)->frame != work->frame && !work->is_dispatching)
		return (MxStanding){ MX_AT_TOP, .ready = MX_NEVER };

	const MxMoment *setback = last_setback(history, standing.method, sample->time);

	standing.state = will_rise(&history->methods[standing.method], standing.tier, sample->time)
				 ? MX_RISING
				 : MX_STAYING;
	standing.line = outermost_line(recorded, frame->scope);
	standing.site = setback ? setback->item : 0;
	standing.ready =
		MAX(standing.tier ? code->installed : MX_NEVER, setback ? setback->time : MX_NEVER);
	return standing;
}
