#include "display/analysis/warmup/inlining.h"

#include "common/base/array.h"
#include "common/base/units.h"
#include "display/analysis/code/body.h"
#include "display/analysis/code/instruction.h"
#include "display/analysis/compilations.h"

/* C2 inlines a virtual call for up to two classes of receiver. */
#define MAX_INLINED_TARGETS 2
/* The recorder looks for new code in rounds, so the order of two closer events is not known. */
#define TIME_SLACK (10 * MX_MILLISECOND)

/* One call instruction's time in one callee. */
typedef struct {
	uint32_t frame; /* of the caller */
	uint32_t callee;
	bool is_native;
	int64_t cpu;
} Call;

typedef struct {
	MxAnalysis *analysis;
	const MxJitHistory *history;
	GArray *calls;
	MxInterner call_ids;
	uint8_t *targets; /* by frame: how many callees it was seen with, or too many */
} CallSearch;

static bool is_c2(const MxRecorded *recorded, const MxFrame *frame)
{
	return frame->type == MX_FRAME_GENERATED && frame->scope &&
	       mx_code(recorded, frame->owner)->type == MX_CODE_COMPILED &&
	       mx_code(recorded, frame->owner)->tier >= MX_TIER_C2;
}

static void add_call(CallSearch *search, Call call)
{
	bool is_new;
	uint32_t id = mx_intern(&search->call_ids, (MxPair){ call.frame, call.callee }, &is_new);

	if (!is_new) {
		g_array_index(search->calls, Call, id - 1).cpu += call.cpu;
		return;
	}
	g_array_append_val(search->calls, call);
	search->targets[call.frame] = MIN(call.callee ? search->targets[call.frame] + 1 : UINT8_MAX,
					  MAX_INLINED_TARGETS + 1);
}

/* Each stack that ends in a Java frame has the time of those below it that it is running in. */
static void find_calls(CallSearch *search, int64_t *times)
{
	const MxRecorded *recorded = search->analysis->profile->recorded;
	const MxStackWork *works = search->history->work->stacks;

	for (guint i = recorded->stacks->len; --i;) {
		const MxStack *stack = mx_stack(recorded, i);
		uint32_t caller = mx_stack(recorded, stack->parent)->frame;
		bool is_java = works[i].frame == stack->frame;

		if (!times[i] || !works[i].frame)
			continue;
		if (!is_java && (!works[i].is_dispatching || works[stack->parent].is_dispatching))
			times[stack->parent] += times[i];
		else if (is_c2(recorded, mx_frame(recorded, caller)))
			add_call(search,
				 (Call){ caller,
					 is_java ? mx_frame_method(recorded,
								   mx_frame(recorded, stack->frame))
						 : 0,
					 works[i].kind == MX_WORK_NATIVE, times[i] });
	}
}

/* The size of the code that C2 had made for @method by @time, or 0. */
static int64_t compiled_size(const MxJitHistory *history, uint32_t method, int64_t time)
{
	const GArray *codes = history->methods[method].codes;

	for (uint32_t i = codes ? mx_times_count_until(codes, time) : 0; i--;) {
		const MxCode *code =
			mx_code(history->recorded, g_array_index(codes, MxMoment, i).item);

		if (code->tier >= MX_TIER_C2 && !code->osr)
			return code->invalidated == MX_NEVER || code->invalidated > time
				       ? code->size
				       : 0;
	}
	return 0;
}

/* A call that has met only one target so far shows in nothing but its instructions. */
static bool is_virtual(const CallSearch *search, const Call *call)
{
	if (search->targets[call->frame] > MAX_INLINED_TARGETS)
		return true;

	const MxFrame *frame = mx_frame(search->analysis->profile->recorded, call->frame);
	const MxCodeBody *body = mx_body_of_frame(search->analysis, frame);
	uint64_t before = mx_body_instruction(
		body, mx_body_instruction(body, (uint64_t)frame->offset - 1) - 1);
	const MxExtent *extent = mx_body_extent(body, before);
	MxCursor code = extent ? extent->bytes : mx_cursor("", 0), skipped;

	return extent && mx_cursor_take(&code, before - extent->offset, &skipped) &&
	       mx_instructions_call_by_cache(code);
}

/* In the order in which C2 asks. A call that was cold then has lower limits, which come last. */
static const char *infer_reason(const CallSearch *search, const Call *call,
				const MxProcess *process)
{
	const MxRecorded *recorded = search->analysis->profile->recorded;
	const MxFrame *frame = mx_frame(recorded, call->frame);
	int64_t size = (int64_t)MIN(mx_method(recorded, call->callee)->record.size, INT64_MAX);
	const MxCode *caller = mx_code(recorded, frame->owner);
	int64_t compiled = compiled_size(search->history, call->callee,
					 MIN(caller->installed, caller->begun + TIME_SLACK));
	int64_t small_code = mx_process_option_number(process, "InlineSmallCode", 2500);
	int depth = 0, recursions = 0;

	for (uint32_t at = frame->scope; at; at = mx_scope(recorded, at)->parent, depth++)
		recursions += mx_scope(recorded, at)->method == call->callee;
	if (is_virtual(search, call))
		return "virtual call";
	if (call->is_native)
		return "native method";
	if (!size)
		return NULL;
	if (size > mx_process_option_number(process, "FreqInlineSize", 325))
		return "hot method too big";
	if (compiled > small_code)
		return "already compiled into a big method";
	if (!mx_process_option_number(process, "Inline", true))
		return "inlining is off";
	if (depth > mx_process_option_number(process, "MaxInlineLevel", 15))
		return "inlining too deep";
	if (recursions > 1)
		return "recursive inlining is too deep";
	if (compiled > small_code / 4)
		return "already compiled into a medium method";
	return size > mx_process_option_number(process, "MaxInlineSize", 35)
		       ? "too big"
		       : "low call site frequency";
}

/* The log has dots for slashes, and a slash before a hidden class's number. */
static bool names_method(const char *text, const MxMethodRecord *method)
{
	const char *holder = method->holder;

	for (; *holder && *text; holder++, text++)
		if (*holder != *text && !(strchr("/+.", *holder) && strchr("/+.", *text)))
			return false;
	return g_str_has_prefix(text, "::") && g_str_equal(text + 2, method->name);
}

static bool is_path_of(const char *path, const MxRecorded *recorded, uint32_t scope)
{
	g_auto(GStrv) positions = g_strsplit(path, ",", -1);
	guint count = g_strv_length(positions);

	for (; scope && count; scope = mx_scope(recorded, scope)->parent)
		if (g_ascii_strtoll(positions[--count], NULL, 10) !=
		    mx_scope(recorded, scope)->position)
			return false;
	return !scope && !count;
}

/* NULL also if there are two, as for calls in both targets of one that leads there. */
static const char *stated_reason(const MxRecorded *recorded, const Call *call,
				 const GArray *refusals)
{
	const MxFrame *frame = mx_frame(recorded, call->frame);
	const MxRefusalRecord *all = (const MxRefusalRecord *)refusals->data;
	uint64_t id = mx_code(recorded, frame->owner)->compile_id;
	const char *reason = NULL;

	for (size_t i = MX_BISECT(j, refusals->len, all[j].compile_id < id);
	     i < refusals->len && all[i].compile_id == id; i++) {
		if (!names_method(all[i].callee, &mx_method(recorded, call->callee)->record) ||
		    !is_path_of(all[i].path, recorded, frame->scope))
			continue;
		if (reason && reason != all[i].reason)
			return NULL;
		reason = all[i].reason;
	}
	return reason;
}

static void find_reason(const CallSearch *search, const Call *call, MxKeptCall *row)
{
	if (call->callee && row->process->refusals)
		row->reason = stated_reason(search->analysis->profile->recorded, call,
					    row->process->refusals);
	row->is_stated = row->reason;
	row->reason = row->reason ?: infer_reason(search, call, row->process);
}

static int compare_costs(const void *a, const void *b)
{
	int64_t first = ((const MxKeptCall *)a)->cpu, second = ((const MxKeptCall *)b)->cpu;

	return (first < second) - (first > second);
}

/* A call is in each compilation that its method is inlined in, and may be kept for other reasons.
 */
static GArray *merge_calls(const CallSearch *search)
{
	const MxRecorded *recorded = search->analysis->profile->recorded;
	GArray *kept = g_array_new(FALSE, FALSE, sizeof(MxKeptCall));
	MxInterner ids = { 0 }, reasons = { 0 };

	for (guint i = 0; i < search->calls->len; i++) {
		const Call *call = &g_array_index(search->calls, Call, i);
		const MxFrame *frame = mx_frame(recorded, call->frame);
		const MxScope *scope = mx_scope(recorded, frame->scope);
		const MxProcess *process =
			search->analysis->profile->processes
				->pdata[mx_code(recorded, frame->owner)->process];
		MxKeptCall row = { process, scope->method, scope->line, call->callee,
				   .cpu = call->cpu };
		bool is_new;

		find_reason(search, call, &row);

		uint64_t why = mx_intern(&reasons, (MxPair){ (uintptr_t)row.reason, row.is_stated },
					 &is_new);
		uint32_t id = mx_intern(
			&ids,
			(MxPair){ (uint64_t)row.caller << 32 | row.line, why << 32 | row.callee },
			&is_new);

		if (is_new)
			g_array_append_val(kept, row);
		else
			g_array_index(kept, MxKeptCall, id - 1).cpu += row.cpu;
	}
	mx_interner_forget(&ids);
	mx_interner_forget(&reasons);
	g_array_sort(kept, compare_costs);
	return kept;
}

GArray *mx_kept_calls(MxAnalysis *analysis, const MxJitHistory *history, GError **error)
{
	g_autofree int64_t *times = mx_query_cpu_by_stack(analysis, error);
	g_autofree uint8_t *targets = g_new0(uint8_t, history->recorded->frames->len);
	g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Call));
	CallSearch search = { analysis, history, calls, .targets = targets };

	if (!times)
		return NULL;
	find_calls(&search, times);
	mx_interner_forget(&search.call_ids);
	return merge_calls(&search);
}
