/* What the timeline shows beside the samples: Markers in page/types.js. */
#include "display/analysis/compilations.h"
#include "display/analysis/phases.h"
#include "display/model/frames.h"
#include "display/model/marks.h"
#include "display/table/json.h"
#include "display/web/state.h"

/* Finer times would be most of a file's events, and the JVM does not tell them. */
#define TICK 1000

typedef struct {
	MxAnalysis *analysis;
	json_t *texts;
	json_t *indexes; /* in @texts, by text */
} Markers;

static json_t *intern(Markers *self, const char *text)
{
	json_auto_t *printable = mx_json_text(text);
	const char *key = json_string_value(printable);

	if (!json_object_get(self->indexes, key)) {
		json_object_set_new(self->indexes, key,
				    json_integer((json_int_t)json_array_size(self->texts)));
		json_array_append(self->texts, printable);
	}
	return json_incref(json_object_get(self->indexes, key));
}

/* A row is the start, the length, the experiment, the name, a detail and the tier. */
static void add_row(Markers *self, json_t *rows, const MxSpan *span, const char *detail, int tier)
{
	int64_t start = MAX(span->first, 0);

	json_array_append_new(rows, json_pack("[IIiooi]", start, MAX(span->last, start) - start,
					      span->experiment->number, intern(self, span->name),
					      intern(self, detail), tier));
}

static json_t *list_codes(Markers *self, GArray *moments, bool are_traps)
{
	MxProfile *profile = self->analysis->profile;
	g_autoptr(GArray) owned = moments;
	json_t *rows = json_array();

	for (guint i = 0; owned && i < owned->len; i++) {
		const MxMoment *moment = &g_array_index(owned, MxMoment, i);
		const MxCode *code = mx_code(profile->recorded, moment->item);
		MxSpan span = {
			moment->process->experiment,
			moment->time / TICK * TICK,
			(are_traps ? moment->time : code->installed) / TICK * TICK,
			.name = mx_function_name(profile->catalog,
						 mx_method_function(profile, code->method),
						 MX_NAME_SHORT),
		};

		if (code->type == MX_CODE_COMPILED && (are_traps || code->begun != MX_NEVER))
			add_row(self, rows, &span,
				are_traps   ? code->trap ?: ""
				: code->osr ? "on-stack replacement"
					    : "",
				code->tier);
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
			const MxGcPauseRecord *pause =
				&g_array_index(process->gc_pauses, MxGcPauseRecord, j);
			MxSpan span = { process->experiment, pause->time,
					(int64_t)(pause->time + pause->duration),
					.name = pause->name ?: "" };

			add_row(self, rows, &span, "", 0);
		}
	}
	return rows;
}

static json_t *list_spans(Markers *self, GArray *spans)
{
	g_autoptr(GArray) owned = spans;
	json_t *rows = json_array();

	for (guint i = 0; owned && i < owned->len; i++) {
		MxSpan span = g_array_index(owned, MxSpan, i);
		g_autofree char *phase = g_strdup_printf("Phase %u", span.number);

		span.name = span.name ?: phase;
		span.last += span.last < INT64_MAX;
		add_row(self, rows, &span, "", 0);
	}
	return rows;
}

/* Each kind is left empty where the experiments have none. */
static json_t *answer_markers(const MxRequest *request, G_GNUC_UNUSED GError **error)
{
	MxAnalysis *analysis = request->analysis;
	json_auto_t *indexes = json_object();
	Markers self = { analysis, json_array(), indexes };
	json_t *answer = json_pack("{so}", "texts", self.texts);

	json_object_set_new(answer, "compilations",
			    list_codes(&self, mx_compilations_select(analysis, NULL), false));
	json_object_set_new(answer, "deoptimizations",
			    list_codes(&self, mx_deoptimizations_select(analysis, NULL), true));
	json_object_set_new(answer, "pauses", list_pauses(&self));
	json_object_set_new(answer, "phases", list_spans(&self, mx_phase_spans(analysis, NULL)));
	json_object_set_new(answer, "marks", list_spans(&self, mx_mark_spans(analysis, NULL)));
	return answer;
}

static bool embed_markers(MxEmbedder *embedder, G_GNUC_UNUSED const MxRequest *request,
			  GError **error)
{
	return mx_embed_or_fail(embedder, "markers", NULL, error);
}

const MxProvider mx_provider_markers = { "markers", answer_markers, embed_markers };
