/*
 * The summary, the warm-up, and which changes of a comparison are significant. A single file has
 * them for all that it holds, with a "basis": the bins, classes and thresholds by which the page
 * sums a selection.
 */
#include <math.h>

#include "display/analysis/compilations.h"
#include "display/analysis/noise.h"
#include "display/analysis/warmup/late.h"
#include "display/model/frames.h"
#include "display/query/sides.h"
#include "display/table/json.h"
#include "display/table/summary/sections.h"
#include "display/web/request.h"
#include "display/web/stack-sets.h"
#include "display/web/tiers.h"

#define LATE_METHODS 200
#define CAUSES_IN_FILE 20
#define DEOPTIMIZATIONS 1000

static uint32_t is_truncated(uint32_t stack, void *analysis)
{
	return stack && ((MxAnalysis *)analysis)->roles[stack].truncated;
}

static json_t *describe_experiment(const MxAnalysis *analysis, const MxExperiment *experiment)
{
	const MxStateRecord *states = (MxStateRecord *)experiment->states->data;
	guint count = experiment->states->len;
	json_t *pauses = json_array();

	for (guint i = 0; i < count; i++)
		if (states[i].paused)
			json_array_append_new(
				pauses,
				json_pack("[II]", (json_int_t)states[i].time,
					  (json_int_t)(i + 1 < count ? states[i + 1].time
								     : experiment->duration)));
	return json_pack("{sIsosb}", "duration", (json_int_t)experiment->duration, "pauses", pauses,
			 "shown", mx_is_on_last_side(analysis, experiment));
}

/* Each rating of the CPUs in use, after the least average that has it. */
static json_t *list_ratings(int32_t usable)
{
	json_t *ratings = json_array();

	for (double least = 0; least < usable;) {
		const char *rating = mx_rate_cpus(least, usable);
		double next = usable;

		json_array_append_new(ratings, json_pack("[fs]", least, rating));
		while (nextafter(least, next) < next) {
			double middle = (least + next) / 2;

			*(mx_rate_cpus(middle, usable) == rating ? &least : &next) = middle;
		}
		least = next;
	}
	return ratings;
}

/* The last side's stay. */
static bool describe_bins(MxAnalysis *analysis, G_GNUC_UNUSED const char *name, void *basis,
			  GError **error)
{
	g_autoptr(MxActivity) activity = mx_activity_measure(analysis, error);

	if (activity)
		json_object_update_new(basis,
				       json_pack("{sIso}", "width", activity->slice, "ratings",
						 list_ratings(activity->usable_cpus)));
	return activity;
}

json_t *mx_answer_summary(const MxRequest *request, GError **error)
{
	const GPtrArray *all = request->analysis->profile->experiments;
	json_auto_t *answer = mx_request_report(request, "summary", NULL, 1, error);

	if (!answer || !request->for_file)
		return json_incref(answer);

	g_autoptr(GPtrArray) sets = mx_stack_sets_divide(request, is_truncated, request->analysis);
	json_t *experiments = json_array();

	for (guint i = 0; i < all->len; i++)
		json_array_append_new(experiments,
				      describe_experiment(request->analysis, all->pdata[i]));

	json_t *basis = json_pack("{sososisi}", "experiments", experiments, "truncated",
				  mx_stack_set_json(sets, true), "fewestBins", MX_FEWEST_SLICES,
				  "fewestSamples", MX_FEWEST_SAMPLES);

	json_object_set_new(answer, "basis", basis);
	return mx_sides_visit(request->analysis, describe_bins, basis, error) ? json_incref(answer)
									      : NULL;
}

typedef struct {
	const MxRecorded *recorded;
	const MxWork *work;
	const GArray *late;
	uint32_t *ranks; /* by method: its place in @late from 1, or 0 */
} LateRanks;

/* A late method has two sets: where it was interpreted, and where it ran as C1's code. */
static uint32_t late_set(uint32_t stack, void *ranks)
{
	const LateRanks *self = ranks;
	const MxStackWork *work = &self->work->stacks[stack];
	const MxFrame *frame = mx_frame(self->recorded, work->frame);
	uint32_t rank = self->ranks[mx_frame_method(self->recorded, frame)];

	if (rank && work->kind == MX_WORK_INTERPRETER)
		return 2 * rank;
	if (rank && work->kind == MX_WORK_C1 &&
	    mx_code(self->recorded, frame->owner)->tier !=
		    g_array_index(self->late, MxLateMethod, rank - 1).final_tier)
		return 2 * rank + 1;
	return 0;
}

static json_t *describe_late(const MxRequest *request, const MxWork *work, const GArray *late)
{
	MxAnalysis *analysis = request->analysis;
	const MxRecorded *recorded = analysis->profile->recorded;
	g_autofree uint32_t *ranks = g_new0(uint32_t, recorded->methods->len);
	guint count = MIN(late->len, LATE_METHODS);
	json_t *rows = json_array();

	for (guint i = 0; i < count; i++)
		ranks[g_array_index(late, MxLateMethod, i).method] = i + 1;

	g_autoptr(GPtrArray) sets = mx_stack_sets_divide(
		request, late_set, &(LateRanks){ recorded, work, late, ranks });

	for (guint i = 0; i < count; i++) {
		const MxLateMethod *method = &g_array_index(late, MxLateMethod, i);
		g_autofree char *name = mx_analysis_function_name(
			analysis, mx_method_function(analysis->profile, method->method));

		json_array_append_new(rows,
				      json_pack("{sisIsosisIsoso}", "expid",
						(int)method->process->experiment->number, "pid",
						(json_int_t)method->process->info.pid, "name",
						mx_json_text(name), "tier", method->final_tier,
						"reached", (json_int_t)method->reached,
						"interpreter", mx_stack_set_json(sets, 2 * i + 2),
						"c1", mx_stack_set_json(sets, 2 * i + 3)));
	}
	return rows;
}

/* The indexes of the processes that the report counts. */
static json_t *list_jvms(const MxAnalysis *analysis)
{
	const GPtrArray *processes = analysis->profile->processes;
	json_t *list = json_array();

	for (guint i = 0; i < processes->len; i++) {
		const MxProcess *process = processes->pdata[i];

		if (process->is_jvm && mx_is_on_last_side(analysis, process->experiment))
			json_array_append_new(list, json_integer(i));
	}
	return list;
}

static json_t *find_warmup_basis(const MxRequest *request, GError **error)
{
	MxAnalysis *analysis = request->analysis;
	g_autoptr(MxJitHistory) history = mx_jit_history_new(analysis, error);
	g_autoptr(GArray) late = history ? mx_late_methods(analysis, history, error) : NULL;

	if (!late)
		return NULL;
	return json_pack("{soso}", "late", describe_late(request, history->work, late), "jvms",
			 list_jvms(analysis));
}

json_t *mx_answer_warmup(const MxRequest *request, GError **error)
{
	json_auto_t *answer =
		mx_request_report(request, "warmup", mx_request_text(request, "slice"),
				  request->for_file ? CAUSES_IN_FILE : LATE_METHODS, error);
	json_auto_t *traps =
		answer ? mx_request_report(request, "deoptimizations", NULL, DEOPTIMIZATIONS, error)
		       : NULL;

	if (!traps || (request->for_file &&
		       json_object_set_new(answer, "basis", find_warmup_basis(request, error))))
		return NULL;
	json_object_set(answer, "traps", json_object_get(traps, "rows"));
	json_object_set_new(answer, "tiers", mx_tier_histories(request->analysis, answer));
	return json_incref(answer);
}

static json_t *list_significant(const MxTally *tally, const MxFlat *flat, const int64_t *weights,
				unsigned event)
{
	unsigned side = tally->sides.count - 1;
	json_t *functions = json_array();

	if (mx_difference_is_significant(tally, mx_tally_total(tally, 0), side, event))
		json_array_append_new(functions, json_integer(MX_FUNCTION_TOTAL));
	for (guint i = 0; i < flat->classes->len; i++) {
		size_t function = g_array_index(flat->classes, uint32_t, i);

		if (mx_difference_is_significant(tally, weights + function * flat->events, side,
						 event))
			json_array_append_new(functions, json_integer((json_int_t)function));
	}
	return functions;
}

/* For each metric, the functions whose difference from the baseline is more than chance. */
json_t *mx_answer_significance(const MxRequest *request, GError **error)
{
	const MxProfile *profile = request->analysis->profile;
	g_autoptr(MxTally) tally = mx_query_stacks(request->analysis, error);

	if (!tally)
		return NULL;

	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, NULL, profile->catalog->functions->len);
	json_t *metrics = json_array();

	for (unsigned event = 0; event < profile->events->len; event++)
		json_array_append_new(
			metrics,
			json_pack("{soso}", "own",
				  list_significant(tally, flat, flat->exclusive, event), "total",
				  list_significant(tally, flat, flat->inclusive, event)));
	return json_pack("{so}", "metrics", metrics);
}
