#include "display/web/embed.h"

#include <string.h>

#include "display/web/column.h"
#include "display/web/stacks.h"
#include "display/web/state.h"

struct MxEmbedder {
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

static size_t store(MxEmbedder *embedder, const char *key, const json_t *answer)
{
	json_auto_t *packed = pack_json(answer);
	const char *text = json_string_value(packed);
	void *index;
	bool is_new = !g_hash_table_lookup_extended(embedder->by_text, text, NULL, &index);

	if (is_new) {
		index = GSIZE_TO_POINTER(json_array_size(embedder->answers));
		g_hash_table_insert(embedder->by_text, (char *)text, index);
		json_array_append(embedder->answers, packed);
	}
	json_object_set_new(embedder->indexes, key, json_integer(GPOINTER_TO_INT(index)));
	return is_new ? json_string_length(packed) : 0;
}

static size_t embed(MxEmbedder *embedder, const char *name, const char *const *words,
		    GError **error)
{
	g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
	long fault = -1;

	for (; words && *words; words += 2)
		g_hash_table_insert(parameters, (char *)words[0], (char *)words[1]);

	g_autofree char *key = key_of(name, parameters);
	json_auto_t *answer = mx_web_run(embedder->web, name, parameters, true, &fault, error);

	if (!answer)
		answer = mx_web_failure(*error, fault);
	return store(embedder, key, answer);
}

size_t mx_embed(MxEmbedder *embedder, const char *name, const char *const *parameters)
{
	g_autoptr(GError) error = NULL;

	return embed(embedder, name, parameters, &error);
}

bool mx_embed_or_fail(MxEmbedder *embedder, const char *name, const char *const *parameters,
		      GError **error)
{
	GError *failure = NULL;

	embed(embedder, name, parameters, &failure);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

bool mx_embed_views(MxEmbedder *embedder, const char *name, GError **error)
{
	for (int i = 0; i < 2 * MX_VIEW_MODES; i++) {
		const char *parameters[] = { "mode", mx_view_mode_names[i % MX_VIEW_MODES], "mine",
					     i / MX_VIEW_MODES ? "1" : "0", NULL };

		if (!mx_embed_or_fail(embedder, name, parameters, error))
			return false;
	}
	return true;
}

char *mx_web_embed(MxWeb *web, GError **error)
{
	json_auto_t *answers = json_array(), *indexes = json_object();
	g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
	MxEmbedder embedder = { web, answers, indexes, by_text };
	MxRequest request = { web,  web->shell, mx_web_analysis(web),
			      none, web->event, .for_file = true };

	/* Only these go in, so that a file does not give away what its selection leaves out. */
	if (!web->stacks && !(web->stacks = mx_stack_list_select(web, true, error)))
		return NULL;
	request.stacks = web->stacks;
	for (const MxProvider *const *provider = mx_providers; *provider; provider++) {
		if (!(*provider)->embed)
			continue;
		mx_web_set_view(web, web->mode, web->only_mine);
		if (!(*provider)->embed(&embedder, &request, error))
			return NULL;
	}
	json_array_append_new(answers, pack_json(indexes));
	/* A line for each, which mail programs and editors bear better than one long one. */
	return json_dumps(answers, JSON_INDENT(1));
}
