/* What the timeline shows beside the samples: Markers in page/types.js. */
#include "display/analysis/compilations.h"
#include "display/analysis/phases.h"
#include "display/analysis/warmup/steady.h"
#include "display/model/frames.h"
#include "display/query/marks.h"
#include "display/query/scan.h"
#include "display/table/json.h"
#include "display/web/classes.h"
#include "display/web/json-set.h"
#include "display/web/request.h"

/* Finer times would be most of a file's events, and the JVM does not tell them. */
#define TICK 1000
#define MANY_SAMPLES 1000000

typedef struct {
	MxAnalysis *analysis;
	MxJsonSet texts;
} Markers;

/* Returns the row: the start, the length, the experiment, the name and a detail. */
static json_t *add_row(Markers *self, json_t *rows, const MxWindow *window, const char *detail)
{
	int64_t start = MAX(window->first, 0);
	guint name = mx_json_set_add(&self->texts, mx_json_text(window->name));
	json_t *row = json_pack("[IIiii]", start, MAX(window->last, start) - start,
				window->experiment->number, name,
				mx_json_set_add(&self->texts, mx_json_text(detail)));

	json_array_append_new(rows, row);
	return row;
}

static const char *describe_compilation(const MxCode *code)
{
	if (code->type == MX_CODE_WRAPPER)
		return "wrapper of a native method";
	return code->osr ? "on-stack replacement" : "";
}

/* Those that `warmup` counts. Their rows go on with the tier and the process. */
static json_t *list_codes(Markers *self, GArray *moments, bool are_traps)
{
	MxProfile *profile = self->analysis->profile;
	g_autoptr(GArray) owned = moments;
	json_t *rows = json_array();

	for (guint i = 0; owned && i < owned->len; i++) {
		const MxMoment *moment = &g_array_index(owned, MxMoment, i);
		const MxCode *code = mx_code(profile->recorded, moment->item);

		if (moment->time == MX_NEVER)
			continue;

		MxWindow window = {
			moment->process->experiment,
			moment->time / TICK * TICK,
			(are_traps ? moment->time : code->installed) / TICK * TICK,
			.name = mx_function_name(profile->catalog,
						 mx_method_function(profile, code->method),
						 MX_NAME_SHORT),
		};
		json_t *row = add_row(self, rows, &window,
				      are_traps ? code->trap ?: "" : describe_compilation(code));

		json_array_append_new(row, json_integer(mx_shown_tier(profile, code, false)));
		json_array_append_new(row, json_integer(moment->process->index));
	}
	return rows;
}

static json_t *list_pauses(Markers *self)
{
	const GPtrArray *processes = self->analysis->profile->processes;
	json_t *rows = json_array();

	for (guint i = 0; i < processes->len; i++) {
		const MxProcess *process = processes->pdata[i];

		for (guint j = 0; j < process->gc_pauses->len; j++) {
			const MxPauseRecord *pause =
				&g_array_index(process->gc_pauses, MxPauseRecord, j);
			MxWindow window = { process->experiment, pause->time,
					    (int64_t)(pause->time + pause->duration),
					    .name = pause->name ?: "" };

			add_row(self, rows, &window, "");
		}
	}
	return rows;
}

static json_t *list_windows(Markers *self, GArray *windows)
{
	g_autoptr(GArray) owned = windows;
	json_t *rows = json_array();

	for (guint i = 0; owned && i < owned->len; i++) {
		MxWindow window = g_array_index(owned, MxWindow, i);
		g_autofree char *phase = g_strdup_printf("Phase %u", window.number);

		window.name = window.name ?: phase;
		window.last += window.last < INT64_MAX;
		add_row(self, rows, &window, "");
	}
	return rows;
}

static void add_plateau(Markers *self, json_t *rows, const MxVerdict *verdict,
			const MxPlateau *plateau, const char *name)
{
	const MxExperiment *experiment = verdict->process->experiment;
	g_autofree char *detail = g_strdup_printf("PID %d", (int)verdict->process->info.pid);

	if (plateau->start != MX_NEVER)
		add_row(self, rows,
			&(MxWindow){ experiment, plateau->start,
				     plateau->end != MX_NEVER ? plateau->end : experiment->duration,
				     .name = name },
			detail);
}

static json_t *list_plateaus(Markers *self, bool is_affordable)
{
	static const char *const names[] = { [MX_FLAT] = "Steady",
					     [MX_WARMUP] = "Steady",
					     [MX_SLOWDOWN] = "Steady, after a slowdown",
					     [MX_STUCK] = "Steady, but below the top tier",
					     [MX_UNSTEADY] = "" };
	g_autoptr(GArray) verdicts =
		is_affordable ? mx_verdicts_find(self->analysis, NULL, NULL) : NULL;
	json_t *rows = json_array();

	for (guint i = 0; verdicts && i < verdicts->len; i++) {
		const MxVerdict *verdict = &g_array_index(verdicts, MxVerdict, i);

		add_plateau(self, rows, verdict, &verdict->earlier, "Steady");
		add_plateau(self, rows, verdict, &verdict->steady, names[verdict->class]);
	}
	return rows;
}

static void add_level(Markers *self, json_t *rows, const MxProcess *process, guint index,
		      bool of_cache)
{
	const MxJitRecord *reading = &g_array_index(process->jit, MxJitRecord, index);
	double level =
		of_cache ? 100 * (double)reading->code_bytes / (double)MAX(reading->cache_bytes, 1)
			 : (double)reading->c1_queue + (double)reading->c2_queue;
	g_autofree char *name = g_strdup_printf(of_cache ? "%.0f%% in use" : "%.0f waiting", level);
	MxWindow window = { process->experiment, reading->time / TICK * TICK,
			    (index + 1 < process->jit->len ? reading[1].time
							   : process->experiment->duration) /
				    TICK * TICK,
			    .name = name };
	json_t *last = json_array_get(rows, json_array_size(rows) - 1);
	json_int_t whole = (json_int_t)MIN(level + 0.5, INT32_MAX);

	if (index && json_integer_value(json_array_get(last, 5)) == whole &&
	    !(of_cache && reading->stopped != reading[-1].stopped))
		json_array_set_new(
			last, 1,
			json_integer(window.last - json_integer_value(json_array_get(last, 0))));
	else
		json_array_append_new(
			add_row(self, rows, &window,
				of_cache && reading->stopped ? "the JIT has stopped" : ""),
			json_integer(whole));
}

/* Their rows go on with the level: the tasks in both queues, or the cache's use in percent. */
static json_t *list_levels(Markers *self, bool of_cache)
{
	const GPtrArray *processes = self->analysis->profile->processes;
	json_t *rows = json_array();

	for (guint i = 0; i < processes->len; i++)
		for (guint j = 0; j < ((const MxProcess *)processes->pdata[i])->jit->len; j++)
			add_level(self, rows, processes->pdata[i], j, of_cache);
	return rows;
}

/* Phases and verdicts read every sample, which a short part of a large experiment should not cost.
 */
static bool is_whole_affordable(const MxWeb *web)
{
	const GPtrArray *threads = mx_web_analysis(web)->profile->threads;
	size_t all = 0, shown = 0;
	int64_t from, to;

	mx_web_range(web, &from, &to);
	for (guint i = 0; i < threads->len; i++) {
		all += mx_scan_estimate(threads->pdata[i], 0, INT64_MAX);
		shown += mx_scan_estimate(threads->pdata[i], from, to);
	}
	return all <= MAX(MANY_SAMPLES, 2 * shown);
}

/* Each kind is left empty where the experiments have none. */
json_t *mx_answer_markers(const MxRequest *request, G_GNUC_UNUSED GError **error)
{
	MxAnalysis *analysis = request->analysis;
	Markers self = { analysis, mx_json_set_new() };
	bool is_affordable = is_whole_affordable(request->web);
	GArray *phases = is_affordable ? mx_phase_windows(analysis, NULL) : NULL;
	json_t *answer = json_pack("{sO}", "texts", self.texts.values);

	json_object_set_new(answer, "compilations",
			    list_codes(&self, mx_compilations_select(analysis, NULL), false));
	json_object_set_new(answer, "deoptimizations",
			    list_codes(&self, mx_deoptimizations_select(analysis, NULL), true));
	json_object_set_new(answer, "pauses", list_pauses(&self));
	json_object_set_new(answer, "plateaus", list_plateaus(&self, is_affordable));
	json_object_set_new(answer, "queues", list_levels(&self, false));
	json_object_set_new(answer, "cache", list_levels(&self, true));
	json_object_set_new(answer, "phases", list_windows(&self, phases));
	json_object_set_new(answer, "marks", list_windows(&self, mx_mark_windows(analysis, NULL)));
	mx_json_set_clear(&self.texts);
	return answer;
}
