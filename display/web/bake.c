#include "display/web/bake.h"

#include <string.h>

#include "display/web/column.h"
#include "display/web/stacks.h"

struct MxBaker {
	MxWeb *web;
	json_t *answers; /* packed, and each once, since views often show the same */
	json_t *indexes; /* in @answers, by request */
	GHashTable *by_text;
};

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The name, and a line for each parameter in the order of their names. */
static char *key_of(const char *name, GHashTable *parameters)
{
	guint count;
	g_autofree const char **names =
		(const char **)g_hash_table_get_keys_as_array(parameters, &count);
	g_autoptr(GString) key = g_string_new(name);

	qsort(names, count, sizeof(*names), compare_texts);
	for (guint i = 0; i < count; i++)
		g_string_append_printf(key, "\n%s=%s", names[i],
				       (char *)g_hash_table_lookup(parameters, names[i]));
	return g_utf8_make_valid(key->str, -1);
}

static json_t *pack_json(const json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
	json_t *packed = mx_column_pack(&(GString){ .str = text, .len = strlen(text) }, true);

	free(text);
	return packed;
}

static size_t store(MxBaker *baker, const char *key, const json_t *answer)
{
	json_auto_t *packed = pack_json(answer);
	const char *text = json_string_value(packed);
	void *index;
	bool is_new = !g_hash_table_lookup_extended(baker->by_text, text, NULL, &index);

	if (is_new) {
		index = GSIZE_TO_POINTER(json_array_size(baker->answers));
		g_hash_table_insert(baker->by_text, (char *)text, index);
		json_array_append(baker->answers, packed);
	}
	json_object_set_new(baker->indexes, key, json_integer(GPOINTER_TO_INT(index)));
	return is_new ? json_string_length(packed) : 0;
}

static size_t bake(MxBaker *baker, const char *name, const char *const *words, GError **error)
{
	g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
	long fault = -1;

	for (; words && *words; words += 2)
		g_hash_table_insert(parameters, (char *)words[0], (char *)words[1]);

	g_autofree char *key = key_of(name, parameters);
	json_auto_t *answer = mx_web_run(baker->web, name, parameters, true, &fault, error);

	if (!answer)
		answer = mx_web_failure(*error, fault);
	return store(baker, key, answer);
}

size_t mx_bake(MxBaker *baker, const char *name, const char *const *parameters)
{
	g_autoptr(GError) error = NULL;

	return bake(baker, name, parameters, &error);
}

bool mx_bake_or_fail(MxBaker *baker, const char *name, const char *const *parameters,
		     GError **error)
{
	GError *failure = NULL;

	bake(baker, name, parameters, &failure);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

bool mx_bake_views(MxBaker *baker, const char *name, GError **error)
{
	for (int i = 0; i < 2 * MX_VIEW_MODES; i++) {
		const char *parameters[] = { "mode", mx_view_mode_names[i % MX_VIEW_MODES], "mine",
					     i / MX_VIEW_MODES ? "1" : "0", NULL };

		if (!mx_bake_or_fail(baker, name, parameters, error))
			return false;
	}
	return true;
}

char *mx_web_bake(MxWeb *web, GError **error)
{
	json_auto_t *answers = json_array(), *indexes = json_object();
	g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) providers = mx_web_providers();
	MxBaker baker = { web, answers, indexes, by_text };
	MxRequest request = { web, web->shell, mx_web_analysis(web), none, web->event, true };

	if (!mx_stacks_narrow(web, error))
		return NULL;
	for (guint i = 0; i < providers->len; i++) {
		const MxProvider *provider = providers->pdata[i];

		if (!provider->bake)
			continue;
		mx_web_set_view(web, web->mode, web->only_mine);
		if (!provider->bake(&baker, &request, error))
			return NULL;
	}
	json_array_append_new(answers, pack_json(indexes));
	/* A line for each, which mail programs and editors bear better than one long one. */
	return json_dumps(answers, JSON_INDENT(1));
}
