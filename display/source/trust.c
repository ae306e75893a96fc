#include "display/source/trust.h"

#include "common/base/fence.h"
#include "common/format/merged.h"
#include "common/format/provenance.h"

struct MxOwn {
	GHashTable *directories;
	GHashTable *files; /* of methods */
};

static void add_debug_roots(void)
{
	g_autofree char *list = g_strconcat("/usr/lib/debug:", g_getenv("MX_DEBUG_PATH"), NULL);
	g_auto(GStrv) roots = g_strsplit(list, ":", -1);

	for (char **root = roots; *root; root++)
		if (**root)
			mx_fence_add(*root);
}

/* Someone else's merged experiment may have a link to one of the reader's for a part. */
static bool is_own_within(const char *path, const char *root)
{
	return (g_str_equal(path, root) || mx_path_is_under(path, root)) &&
	       mx_provenance_is_own(path);
}

bool mx_trust_is_own(const char *path)
{
	g_autofree char *whole = mx_merged_whole(path);

	return is_own_within(path, whole ?: path);
}

/* For each of @paths, itself or the merged experiment that it is a part of. */
static GPtrArray *find_roots(const GPtrArray *paths)
{
	GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *last_parent = NULL, *whole = NULL;

	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *parent = g_path_get_dirname(paths->pdata[i]);

		/* The manifest of the whole is as long as its parts are many. */
		if (g_strcmp0(parent, last_parent)) {
			g_free(whole);
			g_free(last_parent);
			whole = mx_merged_whole(paths->pdata[i]);
			last_parent = g_steal_pointer(&parent);
		}
		g_ptr_array_add(roots, g_strdup(whole ?: paths->pdata[i]));
	}
	return roots;
}

void mx_trust_fence(const GPtrArray *paths)
{
	mx_fence_lower();

	g_autoptr(GPtrArray) roots = find_roots(paths);
	bool all_are_own = true;

	for (guint i = 0; all_are_own && i < paths->len; i++)
		all_are_own = is_own_within(paths->pdata[i], roots->pdata[i]);
	if (all_are_own)
		return;
	mx_fence_raise();
	for (guint i = 0; i < roots->len; i++)
		mx_fence_add(roots->pdata[i]);
	add_debug_roots();
}

void mx_trust_fence_profile(const MxProfile *profile)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		g_ptr_array_add(paths, (char *)experiment->directory);
	}
	mx_trust_fence(paths);
}

MxOwn *mx_own_find(const MxProfile *profile)
{
	if (!mx_fence_is_raised() || profile->experiments->len < 2)
		return NULL;

	const GArray *methods = profile->recorded->methods;
	MxOwn own = { g_hash_table_new(g_str_hash, g_str_equal),
		      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };

	mx_fence_lower();
	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];

		if (mx_provenance_is_own(experiment->directory))
			g_hash_table_add(own.directories, (char *)experiment->directory);
	}
	mx_trust_fence_profile(profile);
	for (guint i = 0; g_hash_table_size(own.directories) && i < methods->len; i++) {
		const MxMethod *method = &g_array_index(methods, MxMethod, i);
		const MxExperiment *experiment =
			method->experiment ? profile->experiments->pdata[method->experiment - 1]
					   : NULL;

		if (experiment && mx_own_has(&own, experiment->directory))
			g_hash_table_add(own.files, mx_method_file(&method->record));
	}
	return g_memdup2(&own, sizeof(own));
}

void mx_own_free(MxOwn *own)
{
	g_hash_table_unref(own->directories);
	g_hash_table_unref(own->files);
	g_free(own);
}

bool mx_own_names(const MxOwn *own, const MxObject *object, const char *file)
{
	return object ? mx_own_has(own, object->experiment)
		      : g_hash_table_contains(own->files, file);
}

bool mx_own_has(const MxOwn *own, const char *directory)
{
	return !own || (directory && g_hash_table_contains(own->directories, directory));
}

bool mx_trust_allows_source(const MxProfile *profile, const char *path)
{
	bool allowed = !mx_fence_is_raised() || mx_fence_is_named(path);

	/* The fence also lets the places of debug files through, which may hold other things. */
	for (guint i = 0; !allowed && i < profile->experiments->len && mx_fence_allows(path, NULL);
	     i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];
		g_autofree char *whole = mx_merged_whole(experiment->directory);

		allowed = mx_path_is_under(path, whole ?: experiment->directory);
	}
	return allowed;
}
