/* Works out all that a page without a server may ask. */
#include <string.h>

#include "display/analysis/platform/usage.h"
#include "display/query/sides.h"
#include "display/web/column.h"
#include "display/web/request.h"

/* With more stacks, a file has listings only for the view that it starts in. */
#define MAX_STACKS_FOR_ALL_LISTINGS 50000
/* Each view mode, with and without only_my_code. */
#define ALL_VIEWS (2 * MX_VIEW_MODES)

typedef struct {
	MxWeb *web;
	MxJsonSet answers; /* packed, and each once, since views often show the same */
	json_t *indexes;   /* in @answers, by request */
} Embedded;

static json_t *pack_json(const json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT);
	json_t *packed = mx_column_pack(&(GString){ .str = text, .len = strlen(text) }, true);

	free(text);
	return packed;
}

/* Another mode with the same answers, or else @mode. Only a runtime sets `user` and `expert` apart.
 */
static MxViewMode like_mode(const MxProfile *profile, MxViewMode mode)
{
	for (guint i = 0; i < profile->catalog->objects->len; i++)
		if (mx_object(profile->catalog, i)->runtime != MX_RUNTIME_NONE)
			return mode;
	if (profile->recorded->codes->len > 1 || mode == MX_VIEW_MACHINE)
		return mode;
	return mode == MX_VIEW_USER ? MX_VIEW_EXPERT : MX_VIEW_USER;
}

/*
 * Adds the answer to @name for so many @views, from the one that the page starts in; or with 0 the
 * one answer that serves all. Without @error, a failure goes in the answer's place.
 */
static bool embed(Embedded *self, const char *name, int views, GError **error)
{
	MxWeb *web = self->web;

	for (int i = 0; i < MAX(views, 1); i++) {
		MxViewMode own = (web->mode + i) % MX_VIEW_MODES;
		const char *mode = mx_view_mode_names[own];
		const char *mine = web->only_mine == (i < MX_VIEW_MODES) ? "1" : "0";
		g_autofree char *key = g_strjoin(" ", name, views ? mode : NULL, mine, NULL);
		g_autofree char *like =
			g_strjoin(" ", name,
				  mx_view_mode_names[like_mode(mx_web_analysis(web)->profile, own)],
				  mine, NULL);
		json_t *known = json_object_get(self->indexes, like);

		if (known) {
			json_object_set(self->indexes, key, known);
			continue;
		}

		g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
		g_autoptr(GError) failure = NULL;
		long fault = -1;

		g_hash_table_insert(parameters, "mode", (char *)mode);
		g_hash_table_insert(parameters, "mine", (char *)mine);

		json_auto_t *answer =
			mx_web_run(web, name, parameters, true, &fault, error ?: &failure);

		if (!answer && error)
			return false;
		answer = answer ?: mx_web_failure(failure, fault);
		json_object_set_new(
			self->indexes, key,
			json_integer(mx_json_set_add(&self->answers, pack_json(answer))));
	}
	return true;
}

/* `names` has the functions of the trees before it, and `about` the damage that they have met. */
static bool embed_all(Embedded *self, GError **error)
{
	MxWeb *web = self->web;
	const MxAnalysis *analysis = mx_web_analysis(web);
	int varying = mx_web_selection_varies(web) ? ALL_VIEWS : 0;

	if (!embed(self, "tracks", varying, error) ||
	    (web->coarseness.span && !embed(self, "sums", varying, error)) ||
	    !embed(self, "tree", ALL_VIEWS, error) || !embed(self, "names", 0, error) ||
	    !embed(self, "markers", 0, error))
		return false;
	embed(self, "listings",
	      web->stacks->stacks->len > MAX_STACKS_FOR_ALL_LISTINGS ? 1 : ALL_VIEWS, NULL);
	embed(self, "listing-store", 0, NULL);
	embed(self, "summary", 0, NULL);
	if (mx_require_jvm(analysis->profile, NULL))
		embed(self, "warmup", 0, NULL);
	if (mx_usage_is_recorded(analysis->profile) &&
	    !(embed(self, "charts", 0, error) && embed(self, "resources", 0, NULL)))
		return false;
	return (mx_side_count(analysis) == 1 || embed(self, "significance", ALL_VIEWS, error)) &&
	       embed(self, "about", 0, error);
}

char *mx_web_embed(MxWeb *web, GError **error)
{
	json_auto_t *indexes = json_object();
	Embedded self = { web, mx_json_set_new(), indexes };
	char *text = NULL;

	if (embed_all(&self, error)) {
		json_array_append_new(self.answers.values, pack_json(indexes));
		/* A line for each, which mail programs and editors bear better than one long one.
		 */
		text = json_dumps(self.answers.values, JSON_INDENT(1));
	}
	mx_json_set_clear(&self.answers);
	return text;
}
