#include "display/analysis/warmup/causes.h"

#include <math.h>

#include "common/base/units.h"
#include "display/analysis/compilations.h"
#include "display/query/scan.h"

/* After the code cache was full, the JIT needs a while to make up for what it has missed. */
#define RECOVERY MX_SECOND
/* This long in its own bytecodes, a method has passed each of the JIT's thresholds many times. */
#define SURELY_HOT (100 * MX_MILLISECOND)
/* The JVM gives up a guess after four traps, so more mean that it does not learn. */
#define LOOP_REPEATS 8
#define LOOP_TRAPPING (50 * MX_MILLISECOND)
#define TRAPPING_PER_DEOPTIMIZATION (5 * MX_MILLISECOND)
/* A method or site stands alone with this part of its kind's time. */
#define ALONE_PART 10
#define MAX_COMPARED_SITES 8

const char *const mx_cause_names[MX_CAUSE_KINDS] = {
	[MX_CAUSE_COMPILING] = "compiling",
	[MX_CAUSE_COMPILE_QUEUE] = "compile_queue",
	[MX_CAUSE_CLASS_LOADING] = "class_loading",
	[MX_CAUSE_ARCHIVE_UNUSED] = "archive_unused",
	[MX_CAUSE_CODE_CACHE_FULL] = "code_cache_full",
	[MX_CAUSE_OPTIONS] = "options",
	[MX_CAUSE_LATE_METHOD] = "late_method",
	[MX_CAUSE_HUGE_METHOD] = "huge_method",
	[MX_CAUSE_NOT_COMPILABLE] = "not_compilable",
	[MX_CAUSE_DEOPTIMIZED] = "deoptimized",
	[MX_CAUSE_DEOPT_LOOP] = "deopt_loop",
};

typedef struct {
	MxCause cause;
	int64_t line_lead; /* of its line in a majority vote */
	int64_t neglected; /* while no compiler had work waiting */
} Member;

/* What the options and readings of a process say. */
typedef struct {
	int highest_tier;
	bool compiles_first, compiles_huge, lacks_archive;
	GArray *stops; /* int64_t: the readings at which the JIT had stopped */
} Setup;

typedef struct {
	MxJitHistory *history;
	unsigned cpu_event;
	Setup *setups;         /* by process */
	int64_t *queued;       /* by code: when it was in the queue at the latest */
	GArray *members;       /* Member */
	MxInterner member_ids; /* of their kind, process, and method or site */
	const MxThread *thread;
	uint32_t last_trap; /* of that thread */
} CauseSearch;

int64_t mx_code_cache_full_at(const MxProcess *process)
{
	for (guint i = 0; i < process->jit->len; i++)
		if (g_array_index(process->jit, MxJitRecord, i).stopped)
			return g_array_index(process->jit, MxJitRecord, i).time;
	return MX_NEVER;
}

int mx_highest_tier_allowed(const MxProcess *process)
{
	/* A JVM whose cache is full turns that flag off by itself. */
	if (!mx_process_option_number(process, "UseCompiler", true) &&
	    mx_code_cache_full_at(process) == MX_NEVER)
		return 0;
	if (!g_strcmp0(mx_process_option(process, "CompilationMode"), "quick-only"))
		return 1;
	return mx_process_option_number(process, "TieredCompilation", true)
		       ? (int)CLAMP(
				 mx_process_option_number(process, "TieredStopAtLevel", MX_TIER_C2),
				 0, MX_TIER_C2)
		       : MX_TIER_C2;
}

static Setup read_setup(const MxProcess *process)
{
	Setup setup = { mx_highest_tier_allowed(process),
			!mx_process_option_number(process, "UseInterpreter", true),
			!mx_process_option_number(process, "DontCompileHugeMethods", true),
			!mx_process_option_number(process, MX_OPTION_ARCHIVE_USED, true),
			g_array_new(FALSE, FALSE, sizeof(int64_t)) };

	for (guint i = 0; i < process->jit->len; i++)
		if (g_array_index(process->jit, MxJitRecord, i).stopped)
			g_array_append_val(setup.stops,
					   g_array_index(process->jit, MxJitRecord, i).time);
	return setup;
}

static int compare_tasks(const void *a, const void *b, void *recorded)
{
	uint32_t first = mx_code(recorded, ((const MxMoment *)a)->item)->process;
	uint32_t second = mx_code(recorded, ((const MxMoment *)b)->item)->process;

	return (first > second) - (first < second) ?: mx_compilations_compare_ids(a, b, recorded);
}

/* A task gets its id as it joins a queue, so it was waiting when any later one was begun. */
static int64_t *find_queued(const MxProfile *profile)
{
	const MxRecorded *recorded = profile->recorded;
	g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(MxMoment));
	int64_t *queued = g_new0(int64_t, recorded->codes->len);

	for (guint i = 0; i < recorded->codes->len; i++)
		if (mx_code_is_compilation(profile, mx_code(recorded, i)) &&
		    mx_code(recorded, i)->begun != MX_NEVER)
			g_array_append_vals(tasks, &(MxMoment){ .item = i }, 1);
	g_array_sort_with_data(tasks, compare_tasks, (void *)recorded);
	for (guint i = tasks->len, later = 0; i--; later = g_array_index(tasks, MxMoment, i).item) {
		uint32_t index = g_array_index(tasks, MxMoment, i).item;
		const MxCode *code = mx_code(recorded, index);

		queued[index] = later && mx_code(recorded, later)->process == code->process
					? MIN(queued[later], code->begun)
					: code->begun;
	}
	return queued;
}

static bool is_waiting(const CauseSearch *search, uint32_t method, int64_t time)
{
	const GArray *codes = search->history->methods[method].codes;
	uint32_t passed = codes ? mx_times_count_until(codes, time) : 0;

	if (!codes || passed == codes->len)
		return false;

	uint32_t next = g_array_index(codes, MxMoment, passed).item;

	return search->queued[next] <= time &&
	       time < mx_code(search->history->recorded, next)->begun;
}

static const MxJitRecord *reading_at(const MxProcess *process, int64_t time)
{
	uint32_t count = mx_times_count_until(process->jit, time);

	return count ? &g_array_index(process->jit, MxJitRecord, count - 1) : NULL;
}

static bool lacks_room(const Setup *setup, const MxProcess *process, int64_t time)
{
	uint32_t stops = mx_times_count_until(setup->stops, time);

	return stops && (reading_at(process, time)->stopped ||
			 time - g_array_index(setup->stops, int64_t, stops - 1) < RECOVERY);
}

static Member *charge(CauseSearch *search, MxCauseKind kind, uint32_t item, const MxSample *sample)
{
	const MxProcess *process = search->thread->process;
	MxPair key = { kind, (uint64_t)process->index << 32 | item };
	bool is_new;
	uint32_t id = mx_intern(&search->member_ids, key, &is_new);

	if (is_new)
		g_array_append_vals(search->members,
				    &(Member){ .cause = { kind, process, sample->time, .members = 1,
							  .method = item, .share_before = NAN,
							  .share_after = NAN } },
				    1);

	Member *member = &g_array_index(search->members, Member, id - 1);

	member->cause.time = MIN(member->cause.time, sample->time);
	member->cause.own_cpu = member->cause.cpu += sample->weight;
	return member;
}

static MxCause *charge_site(CauseSearch *search, uint32_t site, const MxSample *sample)
{
	MxCause *cause = &charge(search, MX_CAUSE_DEOPTIMIZED, site, sample)->cause;

	cause->site = site;
	return cause;
}

static MxCauseKind why_below_top(const CauseSearch *search, const MxStanding *standing,
				 int64_t time)
{
	const MxProcess *process = search->thread->process;
	const Setup *setup = &search->setups[process->index];

	if (setup->highest_tier < MX_TIER_C2 && standing->tier >= setup->highest_tier)
		return MX_CAUSE_OPTIONS;
	if (!standing->tier && !setup->compiles_huge &&
	    mx_method(search->history->recorded, standing->method)->record.size >
		    MX_HUGE_METHOD_BYTES)
		return MX_CAUSE_HUGE_METHOD;
	if (lacks_room(setup, process, time))
		return MX_CAUSE_CODE_CACHE_FULL;
	if (standing->site)
		return MX_CAUSE_DEOPTIMIZED;
	return is_waiting(search, standing->method, time) ? MX_CAUSE_COMPILE_QUEUE
							  : MX_CAUSE_LATE_METHOD;
}

static void charge_below_top(CauseSearch *search, const MxStanding *standing,
			     const MxSample *sample)
{
	MxCauseKind kind = why_below_top(search, standing, sample->time);

	if (kind == MX_CAUSE_DEOPTIMIZED) {
		charge_site(search, standing->site, sample);
		return;
	}

	Member *member = charge(search, kind, standing->method, sample);
	const MxJitRecord *reading = reading_at(search->thread->process, sample->time);

	if (member->line_lead <= 0)
		member->cause.line = standing->line;
	member->line_lead =
		MAX(member->line_lead, 0) +
		(standing->line == member->cause.line ? sample->weight : -sample->weight);
	if (standing->state == MX_STAYING && reading && !reading->c1_queue && !reading->c2_queue)
		member->neglected += sample->weight;
}

/* While the JVM builds the interpreter's frames, the one that trapped is no longer on the stack. */
static void charge_trapping(CauseSearch *search, const MxStackWork *work, const MxSample *sample)
{
	const MxRecorded *recorded = search->history->recorded;
	const MxFrame *frame = mx_frame(recorded, work->java);

	if (!work->is_unpacking && frame->scope)
		search->last_trap =
			mx_jit_history_site(search->history, mx_scope(recorded, frame->scope));
	if (search->last_trap)
		charge_site(search, search->last_trap, sample)->trapping += sample->weight;
}

static void charge_compiling(CauseSearch *search, const MxSample *sample)
{
	const MxProcess *process = search->thread->process;
	const Setup *setup = &search->setups[process->index];
	uint32_t site = mx_jit_history_setback(search->history, sample->subject, sample->time);
	MxCauseKind kind = setup->compiles_first                      ? MX_CAUSE_OPTIONS
			   : lacks_room(setup, process, sample->time) ? MX_CAUSE_CODE_CACHE_FULL
								      : MX_CAUSE_COMPILING;
	MxCause *cause = site && kind == MX_CAUSE_COMPILING
				 ? charge_site(search, site, sample)
				 : &charge(search, kind, sample->subject, sample)->cause;

	cause->compiling += sample->weight;
}

static void charge_sample(CauseSearch *search, const MxSample *sample)
{
	const MxStackWork *work = &search->history->work->stacks[sample->stack];
	MxStanding standing = mx_standing_of(search->history, sample);

	if (mx_work_of(search->history->work, search->thread, sample) == MX_WORK_COMPILER)
		charge_compiling(search, sample);
	else if (work->is_trapping)
		charge_trapping(search, work, sample);
	else if (work->is_loading)
		charge(search,
		       search->setups[search->thread->process->index].lacks_archive
			       ? MX_CAUSE_ARCHIVE_UNUSED
			       : MX_CAUSE_CLASS_LOADING,
		       0, sample);
	else if (standing.state == MX_AT_TOP && standing.site)
		charge_site(search, standing.site, sample)->dispatching += sample->weight;
	else if (standing.state == MX_RISING || standing.state == MX_STAYING)
		charge_below_top(search, &standing, sample);
}

static void charge_samples(const MxThread *thread, const MxSample *samples, size_t count,
			   void *context, G_GNUC_UNUSED GError **failure)
{
	CauseSearch *search = context;

	search->last_trap = thread == search->thread ? search->last_trap : 0;
	search->thread = thread;
	for (size_t i = 0; thread->process->is_jvm && i < count; i++)
		if (samples[i].event == search->cpu_event)
			charge_sample(search, &samples[i]);
}

/* Some kinds show only in a member's sums. */
static MxCause finish_member(const MxJitHistory *history, const Member *member)
{
	MxCause cause = member->cause;
	const MxTrapSite *site = mx_trap_site(history, cause.site);

	if (cause.kind == MX_CAUSE_LATE_METHOD && member->neglected >= SURELY_HOT)
		cause.kind = MX_CAUSE_NOT_COMPILABLE;
	if (!cause.site)
		return cause;
	cause.method = site->place.method;
	cause.line = site->place.line;
	cause.time = site->first != MX_NEVER ? site->first : cause.time;
	if (site->repeats >= LOOP_REPEATS ||
	    cause.trapping >= LOOP_TRAPPING + site->count * TRAPPING_PER_DEOPTIMIZATION)
		cause.kind = MX_CAUSE_DEOPT_LOOP;
	return cause;
}

static int compare_costs(const void *a, const void *b)
{
	const MxCause *first = a, *second = b;

	if (first->cpu != second->cpu)
		return first->cpu < second->cpu ? 1 : -1;
	return (int)first->kind - (int)second->kind
		       ?: (first->process->index > second->process->index) -
				  (first->process->index < second->process->index)
		       ?: (first->method > second->method) - (first->method < second->method)
		       ?: (first->site > second->site) - (first->site < second->site);
}

static size_t group_of(const MxCause *cause)
{
	return cause->process->index * MX_CAUSE_KINDS + cause->kind;
}

static void add_to_sum(MxCause *sum, const MxCause *member)
{
	MxCause before = *sum;

	if (!sum->method && member->method)
		*sum = *member;
	sum->is_remainder = before.is_remainder;
	sum->time = MIN(before.time, member->time);
	sum->cpu = before.cpu + member->cpu;
	sum->members = before.members + 1;
}

/* @members are in order of cost. */
static GArray *sum_members(const GArray *members, guint processes)
{
	g_autofree int64_t *totals = g_new0(int64_t, (size_t)processes * MX_CAUSE_KINDS);
	g_autofree guint *rows = g_new0(guint, (size_t)processes * MX_CAUSE_KINDS);
	const MxCause *first = (const MxCause *)members->data, *end = first + members->len;
	GArray *causes = g_array_new(FALSE, FALSE, sizeof(MxCause));

	for (const MxCause *each = first; each < end; each++)
		totals[group_of(each)] += each->cpu;
	for (const MxCause *each = first; each < end; each++) {
		bool may_stand_alone = each->kind >= MX_CAUSE_LATE_METHOD;
		guint *row = &rows[group_of(each)];

		if (*row) {
			add_to_sum(&g_array_index(causes, MxCause, *row - 1), each);
			continue;
		}
		g_array_append_vals(causes, each, 1);
		if (may_stand_alone && each->cpu >= totals[group_of(each)] / ALONE_PART)
			continue;
		*row = causes->len;
		g_array_index(causes, MxCause, *row - 1).is_remainder = may_stand_alone;
	}
	g_array_sort(causes, compare_costs);
	return causes;
}

typedef struct {
	const MxJitHistory *history;
	const MxCause *cause;
	const bool *has_line; /* by recorded stack */
} LineShare;

static size_t classify_share(const MxThread *thread, const MxSample *sample, void *context)
{
	const LineShare *share = context;

	if (thread->process != share->cause->process ||
	    mx_standing_of(share->history, sample).state != MX_AT_TOP)
		return SIZE_MAX;
	return 2 * (sample->time >= mx_trap_site(share->history, share->cause->site)->polluted) +
	       share->has_line[sample->stack];
}

static bool compare_shares(MxAnalysis *analysis, const MxJitHistory *history, MxCause *cause,
			   GError **error)
{
	const MxRecorded *recorded = history->recorded;
	g_autofree bool *is_at_line = g_new0(bool, recorded->scopes->len);
	g_autofree bool *has_line = g_new0(bool, recorded->stacks->len);

	for (guint i = 1; i < recorded->scopes->len; i++) {
		const MxScope *scope = mx_scope(recorded, i);

		is_at_line[i] = is_at_line[scope->parent] ||
				(scope->method == cause->method && scope->line == cause->line);
	}
	for (guint i = 1; i < recorded->stacks->len; i++)
		has_line[i] = has_line[mx_stack(recorded, i)->parent] ||
			      is_at_line[mx_frame(recorded, mx_stack(recorded, i)->frame)->scope];

	g_autofree int64_t *times = mx_query_cpu(
		analysis, classify_share, &(LineShare){ history, cause, has_line }, 4, error);

	if (times && MIN(times[0] + times[1], times[2] + times[3]) >= SURELY_HOT) {
		cause->share_before = (double)times[1] / (double)(times[0] + times[1]);
		cause->share_after = (double)times[3] / (double)(times[2] + times[3]);
	}
	return times;
}

static bool compare_all_shares(MxAnalysis *analysis, const MxJitHistory *history, GArray *causes,
			       GError **error)
{
	for (guint i = 0; i < MIN(causes->len, MAX_COMPARED_SITES); i++) {
		MxCause *cause = &g_array_index(causes, MxCause, i);

		if (cause->dispatching && cause->line && !cause->is_remainder &&
		    !compare_shares(analysis, history, cause, error))
			return false;
	}
	return true;
}

GArray *mx_causes_find(MxAnalysis *analysis, MxJitHistory *history, GError **error)
{
	const GPtrArray *processes = analysis->profile->processes;
	g_autofree Setup *setups = g_new(Setup, processes->len);
	g_autofree int64_t *queued = find_queued(analysis->profile);
	g_autoptr(GArray) charged = g_array_new(FALSE, FALSE, sizeof(Member));
	g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(MxCause));
	CauseSearch search = { history, mx_profile_cpu_event(analysis->profile), setups, queued,
			       .members = charged };

	for (guint i = 0; i < processes->len; i++)
		setups[i] = read_setup(processes->pdata[i]);

	bool scanned = mx_scan_selected(analysis, 0, INT64_MAX, charge_samples, &search, error);

	for (guint i = 0; i < processes->len; i++)
		g_array_unref(setups[i].stops);
	mx_interner_forget(&search.member_ids);
	for (guint i = 0; i < charged->len; i++) {
		MxCause cause = finish_member(history, &g_array_index(charged, Member, i));

		g_array_append_val(members, cause);
	}
	g_array_sort(members, compare_costs);

	g_autoptr(GArray) causes = sum_members(members, processes->len);

	return scanned && compare_all_shares(analysis, history, causes, error)
		       ? g_steal_pointer(&causes)
		       : NULL;
}
