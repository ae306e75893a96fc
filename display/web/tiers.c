#include "display/web/tiers.h"

#include <inttypes.h>

#include "display/analysis/compilations.h"
#include "display/model/frames.h"
#include "display/table/json.h"

#define MOST_COMPILATIONS 100

static char *key_of(int64_t experiment, int64_t pid, const json_t *name)
{
	return g_strdup_printf("%" PRId64 " %" PRId64 " %s", experiment, pid,
			       json_string_value(name) ?: "");
}

static void add_keys(json_t *histories, const json_t *rows)
{
	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);
		g_autofree char *key = key_of(json_integer_value(json_object_get(row, "expid")),
					      json_integer_value(json_object_get(row, "pid")),
					      json_object_get(row, "name"));

		json_object_set_new(histories, key, json_array());
	}
}

static json_t *describe(const MxCode *code)
{
	return json_pack("[Ioisbo]", (json_int_t)MAX(code->installed, 0),
			 code->invalidated == MX_NEVER ? json_null()
						       : json_integer(code->invalidated),
			 code->tier, code->tier >= MX_TIER_C2 ? "c2" : "c1", code->osr,
			 code->deoptimized ? mx_json_text(code->trap ?: "") : json_null());
}

json_t *mx_tier_histories(MxAnalysis *analysis, const json_t *warmup)
{
	MxProfile *profile = analysis->profile;
	json_t *histories = json_object();

	add_keys(histories, json_object_get(json_object_get(warmup, "basis") ?: warmup, "late"));
	add_keys(histories, json_object_get(warmup, "causes"));
	add_keys(histories, json_object_get(warmup, "traps"));
	for (guint i = 1; i < profile->recorded->codes->len; i++) {
		const MxCode *code = mx_code(profile->recorded, i);

		if (code->type != MX_CODE_COMPILED || !code->method)
			continue;

		const MxProcess *process = profile->processes->pdata[code->process];
		g_autofree char *name = mx_analysis_function_name(
			analysis, mx_method_function(profile, code->method));
		json_auto_t *text = mx_json_text(name);
		g_autofree char *key = key_of(process->experiment->number, process->info.pid, text);
		json_t *history = json_object_get(histories, key);

		if (history && json_array_size(history) < MOST_COMPILATIONS)
			json_array_append_new(history, describe(code));
	}
	return histories;
}
