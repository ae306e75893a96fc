#include "display/source/search.h"

#include <string.h>

#include "common/base/array.h"
#include "common/format/merged.h"

/* How far above generated C, or its object, the top of a Cython package may be. */
#define MAX_LEVELS_UP 8

static void clear_candidate(void *data)
{
	MxCandidate *candidate = data;

	g_free(candidate->root);
	g_free(candidate->name);
}

static void add(GArray *list, const char *root, const char *name)
{
	g_array_append_vals(list, &(MxCandidate){ g_strdup(root), g_strdup(name) }, 1);
}

/* For /a/b/c.c: a/b/c.c, b/c.c and c.c. */
static void add_tails(GArray *list, const char *root, const char *file)
{
	for (const char *tail = file; *tail; tail = strchrnul(tail, '/')) {
		tail += strspn(tail, "/");
		/* Every Python package has one. */
		if (tail == file || !g_str_equal(tail, "__init__.py"))
			add(list, root, tail);
	}
}

static void add_search_path(GArray *list, const MxProfile *profile, const MxSourceQuery *query,
			    guint first, guint end)
{
	const GPtrArray *experiments = profile->experiments;
	const char *file = query->file;

	for (guint i = first; i < end; i++) {
		const char *entry = query->paths->directories->pdata[i];

		if (!g_str_equal(entry, MX_PATH_OF_EXPERIMENTS)) {
			add_tails(list, entry, file);
			continue;
		}
		for (guint j = 0; j < experiments->len; j++) {
			const MxExperiment *experiment = experiments->pdata[j];
			g_autofree char *whole = mx_merged_whole(experiment->path);
			g_autofree char *directory = g_path_get_dirname(whole ?: experiment->path);

			if (!mx_own_has(query->own, experiment->directory))
				continue;
			add_tails(list, whole ?: experiment->path, file);
			add_tails(list, directory, file);
		}
	}
}

static void add_above(GArray *list, const char *path, const char *file)
{
	g_autofree char *directory = g_strdup(path);
	char *slash;

	for (unsigned i = 0; i < MAX_LEVELS_UP && (slash = strrchr(directory, '/')); i++) {
		*slash = '\0';
		add(list, *directory ? directory : "/", file);
	}
}

static void add_java(GArray *list, const char *file, const GPtrArray *roots)
{
	const char *slash = strrchr(file, '/');

	for (guint i = 0; i < roots->len; i++)
		add(list, roots->pdata[i], file);
	/* javac does not ask that sources lie in their package's directory. */
	for (guint i = 0; slash && i < roots->len; i++)
		add(list, roots->pdata[i], slash + 1);
}

static GArray *recorded_places(const MxProfile *profile, const MxSourceQuery *query,
			       const GPtrArray *java_roots)
{
	GArray *list = mx_array_new(sizeof(MxCandidate), clear_candidate);

	if (query->is_java) {
		add_java(list, query->file, java_roots);
	} else if (g_path_is_absolute(query->file)) {
		add(list, "", query->file);
	} else {
		add_above(list, query->generated, query->file);
		for (guint i = 0; i < profile->experiments->len; i++) {
			const MxExperiment *experiment = profile->experiments->pdata[i];

			if (mx_own_has(query->own, experiment->directory))
				add(list, experiment->manifest->directory, query->file);
		}
		if (*query->generated)
			add_above(list, query->object->path, query->file);
	}
	return list;
}

static void add_mapped(GArray *list, const MxPathMap *map, const char *root, const char *name)
{
	g_autofree char *path = g_build_filename(root, name, NULL);
	g_autoptr(GPtrArray) roots = *root ? mx_path_map_apply(map, root) : g_ptr_array_new();
	g_autoptr(GPtrArray) paths = roots->len ? NULL : mx_path_map_apply(map, path);

	for (guint i = 0; i < roots->len; i++)
		add(list, roots->pdata[i], name);
	for (guint i = 0; paths && i < paths->len; i++)
		add(list, "", paths->pdata[i]);
}

GArray *mx_source_candidates(const MxProfile *profile, const MxSourceQuery *query,
			     const GPtrArray *java_roots)
{
	const MxSourcePaths *paths = query->paths;
	g_autoptr(GArray) recorded = recorded_places(profile, query, java_roots);
	const MxCandidate *places = (const MxCandidate *)recorded->data;
	GArray *list = mx_array_new(sizeof(MxCandidate), clear_candidate);

	for (guint i = 0; i < paths->maps->len; i++) {
		const MxPathMap *map = &g_array_index(paths->maps, MxPathMap, i);

		add_mapped(list, map, "", query->file);
		for (guint j = 0; j < recorded->len; j++)
			add_mapped(list, map, places[j].root, places[j].name);
	}
	add_search_path(list, profile, query, paths->defaults, paths->directories->len);
	for (guint i = 0; i < recorded->len; i++)
		add(list, places[i].root, places[i].name);
	/* Last, lest a namesake that happens to lie here hide the real file. */
	add_search_path(list, profile, query, 0, paths->defaults);
	return list;
}
