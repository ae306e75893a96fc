/* What the page must know before it draws anything: About in page/types.js. */
#include "common/base/text.h"
#include "display/analysis/group/keys.h"
#include "display/analysis/platform/usage.h"
#include "display/query/sides.h"
#include "display/table/export/metadata.h"
#include "display/table/json.h"
#include "display/web/classes.h"
#include "display/web/request.h"

/* A file name may hold what mx_json_text() would change, and a command needs it as it is. */
static json_t *list_words(char *const *words)
{
	json_t *list = json_array();

	for (size_t i = 0; words[i]; i++) {
		g_autofree char *valid = g_utf8_make_valid(words[i], -1);

		json_array_append_new(list, json_string(valid));
	}
	return list;
}

static json_t *list_metrics(const MxProfile *profile)
{
	json_t *list = json_array();

	for (guint i = 0; i < profile->events->len; i++) {
		const MxEventType *type = profile->events->pdata[i];
		json_t *events = json_array();

		for (guint j = 0; j < profile->events->len; j++)
			if (mx_event_includes(profile, i, &(MxSample){ .event = j }))
				json_array_append_new(events, json_integer(j));
		json_array_append_new(list,
				      json_pack("{sosososo}", "name", mx_json_text(type->name),
						"title", mx_json_text(type->title), "unit",
						mx_json_text(type->unit), "events", events));
	}
	return list;
}

static json_t *list_threads(const MxProfile *profile)
{
	json_t *list = json_array();

	for (guint i = 0; i < profile->threads->len; i++) {
		const MxThread *thread = profile->threads->pdata[i];
		const MxExperiment *experiment = thread->process->experiment;
		g_autofree char *pool = mx_thread_pool_name(thread->name);

		json_array_append_new(
			list, json_pack("{sososisisIsisIsI}", "name", mx_json_text(thread->name),
					"pool", mx_json_text(pool), "number", thread->number,
					"experiment", experiment->number, "tid", thread->tid,
					"process", thread->process->index, "start", thread->start,
					"end", MIN(thread->end, experiment->duration)));
	}
	return list;
}

static void add_processes(json_t *about, const MxProfile *profile)
{
	json_t *list = json_array();
	bool jvm = false;

	for (guint i = 0; i < profile->processes->len; i++) {
		const MxProcess *process = profile->processes->pdata[i];

		jvm |= process->is_jvm;
		json_array_append_new(list, json_pack("{sosI}", "name",
						      mx_json_text(process->info.name ?: ""), "pid",
						      process->info.pid));
	}
	json_object_set_new(about, "processes", list);
	json_object_set_new(about, "has",
			    json_pack("{sbsbsb}", "jvm", jvm, "platform",
				      mx_usage_is_recorded(profile), "samples",
				      profile->sample_count > 0));
}

json_t *mx_web_list_losses(const MxWeb *web)
{
	const GPtrArray *experiments = mx_web_analysis(web)->profile->experiments;
	json_t *losses = json_array();

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];
		const GPtrArray *lists[] = { experiment->damage, experiment->warnings };

		for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
			for (guint j = 0; j < lists[list]->len; j++) {
				g_autofree char *text = g_strconcat(experiment->path, ": ",
								    lists[list]->pdata[j], NULL);

				json_array_append_new(losses, mx_json_text(text));
			}
	}
	return losses;
}

static void add_experiments(json_t *about, const MxRequest *request)
{
	const GPtrArray *experiments = request->analysis->profile->experiments;
	g_autoptr(GString) run = g_string_new(NULL);
	bool live = false, recording = false;

	for (guint i = 0; i < experiments->len; i++) {
		const MxExperiment *experiment = experiments->pdata[i];

		live |= !request->for_file && !experiment->finished;
		recording |= live && mx_is_being_recorded(experiment->directory);
		if (!request->for_file)
			g_string_append_printf(run, "%" G_GINT64_FORMAT " ",
					       experiment->manifest->realtime_ns);
	}
	json_object_update_new(about,
			       json_pack("{sssbsbso}", "run", run->str, "live", live, "recording",
					 recording, "warnings", mx_web_list_losses(request->web)));
}

/* Whether the baseline ignores what the command @owner selects. */
static bool baseline_replaces(const MxAnalysis *analysis, const char *owner)
{
	MxAnalysis probed = *analysis;
	g_autoptr(MxCondition) probe = mx_condition_new(sizeof(*probe), "");
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	probe->owner = owner;
	probe->chooses_times = g_str_equal(owner, "time_select");
	g_ptr_array_add(alone, probe);
	probed.selection = alone;

	g_autoptr(GPtrArray) kept = mx_side_selection(&probed, 0);

	return !g_ptr_array_find(kept, probe, NULL);
}

static void add_sides(json_t *about, const MxAnalysis *analysis)
{
	json_t *sides = json_array();

	for (unsigned i = 0; i < mx_side_count(analysis); i++) {
		g_autofree char *name = mx_side_name(analysis, i);

		json_array_append_new(sides, mx_json_text(name));
	}
	json_object_set_new(about, "sides", sides);
	json_object_set_new(about, "baselineOwns",
			    json_pack("{sbsb}", "time", baseline_replaces(analysis, "time_select"),
				      "threads", baseline_replaces(analysis, "thread_select")));
}

json_t *mx_answer_about(const MxRequest *request, G_GNUC_UNUSED GError **error)
{
	const MxWeb *web = request->web;
	const MxAnalysis *analysis = request->analysis;
	const MxProfile *profile = analysis->profile;
	const MxEventType *metric = profile->events->pdata[web->event];
	g_autofree char *title = mx_export_title(analysis);
	g_autofree char *command =
		mx_text_command_line((const char *const *)mx_export_manifest(analysis)->command);
	int64_t from, to;

	mx_web_range(web, &from, &to);

	json_t *about = json_pack(
		"{ss ss so so so s[II] so so s{sssbso} sb}", "edition", web->edition, "title",
		title, "words", list_words(web->words), "paths", list_words(web->paths), "command",
		mx_json_text(command), "range", from, to, "metrics", list_metrics(profile),
		"threads", list_threads(profile), "start", "mode", mx_view_mode_names[web->mode],
		"mine", web->only_mine, "metric", mx_json_text(metric->name), "varies",
		mx_web_selection_varies(web));

	json_object_set_new(about, "coarse",
			    json_pack("{sIsIsb}", "step", web->coarseness.step, "span",
				      web->coarseness.span, "byThread", web->coarseness.by_thread));
	json_object_set_new(about, "classes", mx_classes_json(profile));
	add_processes(about, profile);
	add_experiments(about, request);
	add_sides(about, analysis);
	return about;
}
