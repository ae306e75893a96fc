#include "display/web/web.h"

#include <string.h>

#include "display/query/visibility.h"
#include "display/table/json.h"
#include "display/web/request.h"

#define OUTDATED "{\"outdated\":true}"

MxWeb *mx_web_new(MxShell *shell, const char *const *words, const char *const *paths)
{
	MxWeb *web = g_new(MxWeb, 1);
	MxAnalysis *analysis = shell->analysis;

	*web = (MxWeb){
		.shell = shell,
		.words = words ? g_strdupv((char **)words) : g_new0(char *, 1),
		.paths = g_strdupv((char **)paths),
		.edition = g_uuid_string_random(),
		.mode = analysis->mode,
		.only_mine = mx_visibility_is_only_mine(analysis),
		.event = analysis->sort.event,
		.sent = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.is_sent = g_array_new(FALSE, TRUE, sizeof(bool)),
		.listings = { mx_json_set_new(), mx_json_set_new() },
		.sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	return web;
}

void mx_web_free(MxWeb *web)
{
	for (int mode = 0; mode < MX_VIEW_MODES; mode++)
		g_clear_pointer(&web->tiered[mode], mx_view_free);
	mx_stack_list_free(web->stacks);
	g_array_unref(web->sent);
	g_array_unref(web->is_sent);
	mx_json_set_clear(&web->listings.rows);
	mx_json_set_clear(&web->listings.sets);
	g_hash_table_unref(web->sources);
	mx_work_free(web->work);
	mx_shell_free(web->shell);
	g_strfreev(web->words);
	g_strfreev(web->paths);
	g_free(web->edition);
	g_free(web);
}

MxAnalysis *mx_web_analysis(const MxWeb *web)
{
	return web->shell->analysis;
}

GHashTable *mx_web_sources(const MxWeb *web)
{
	return web->sources;
}

json_t *mx_web_failure(const GError *error, long fault)
{
	return json_pack("{soso*}", "error", mx_json_text(error->message), "fault",
			 fault < 0 ? NULL : json_integer(fault));
}

GBytes *mx_web_answer(MxWeb *web, const char *name, GHashTable *parameters)
{
	const char *edition = g_hash_table_lookup(parameters, "edition");

	if (edition && !g_str_equal(edition, web->edition))
		return g_bytes_new_static(OUTDATED, strlen(OUTDATED));

	g_autoptr(GError) error = NULL;
	long fault = -1;
	json_auto_t *answer = mx_web_run(web, name, parameters, false, &fault, &error);
	GPtrArray *warnings = mx_web_analysis(web)->warnings;

	if (!answer)
		answer = mx_web_failure(error, fault);

	/* Damage inside a chunk shows only once a request has read that. */
	json_t *cautions = mx_web_list_losses(web);

	for (guint i = 0; i < warnings->len; i++)
		json_array_append_new(cautions, mx_json_text(warnings->pdata[i]));
	json_object_set_new(answer, "cautions", cautions);
	g_ptr_array_set_size(warnings, 0);

	char *text = json_dumps(answer, JSON_COMPACT);

	return g_bytes_new_with_free_func(text, strlen(text), free, text);
}
