#include "display/source/paths.h"

#include <string.h>

#include "common/base/array.h"
#include "common/base/fence.h"

static void clear_map(void *data)
{
	MxPathMap *map = data;

	g_free(map->from);
	g_free(map->absolute_from);
	g_free(map->to);
}

MxSourcePaths *mx_source_paths_new(void)
{
	MxSourcePaths *paths = g_new0(MxSourcePaths, 1);

	paths->directories = g_ptr_array_new_with_free_func(g_free);
	paths->maps = mx_array_new(sizeof(MxPathMap), clear_map);
	g_ptr_array_add(paths->directories, g_strdup(MX_PATH_OF_EXPERIMENTS));
	g_ptr_array_add(paths->directories, g_strdup("."));
	paths->defaults = paths->directories->len;
	return paths;
}

void mx_source_paths_free(MxSourcePaths *paths)
{
	g_ptr_array_unref(paths->directories);
	g_array_unref(paths->maps);
	g_free(paths);
}

/* No shell has seen a path in a script or in .mxrc. */
static char *expand_home(const char *path)
{
	bool in_home = path[0] == '~' && (!path[1] || path[1] == '/');

	return g_strconcat(in_home ? g_get_home_dir() : "", path + in_home, NULL);
}

void mx_source_paths_add(MxSourcePaths *paths, const char *list)
{
	g_auto(GStrv) entries = g_strsplit(list, ":", -1);

	for (char **entry = entries; *entry; entry++) {
		if (!**entry)
			continue;

		char *directory = expand_home(*entry);

		mx_fence_add_named(directory);
		g_ptr_array_add(paths->directories, directory);
	}
	paths->version++;
}

void mx_source_paths_map(MxSourcePaths *paths, const char *from, const char *to)
{
	MxPathMap map = { .from = g_strdup(from), .to = expand_home(to) };

	if (!g_path_is_absolute(from)) {
		g_autofree char *expanded = expand_home(from);

		map.absolute_from = g_canonicalize_filename(expanded, NULL);
	}
	mx_fence_add_named(map.to);
	g_array_append_val(paths->maps, map);
	paths->version++;
}

void mx_source_paths_allow(MxSourcePaths *paths, const char *const *roots)
{
	for (const char *const *root = roots; *root; root++) {
		mx_fence_add_named(*root);
		g_ptr_array_insert(paths->directories, (gint)paths->defaults++, g_strdup(*root));
	}
	paths->version++;
}

/* What follows the whole directories @prefix at the start of @path, or NULL. */
static const char *skip_directories(const char *path, const char *prefix)
{
	size_t length = strlen(prefix);

	while (length && prefix[length - 1] == '/')
		length--;
	return !strncmp(path, prefix, length) && (!path[length] || path[length] == '/')
		       ? path + length
		       : NULL;
}

/* The compiler was given a relative name, and the debug data has put its directory before that. */
static void apply_inside(const MxPathMap *map, const char *path, GPtrArray *results)
{
	const char *from = map->from + (g_str_has_prefix(map->from, "./") && map->from[2] ? 2 : 0);

	for (const char *at = path; *at; at = strchrnul(at, '/')) {
		at += strspn(at, "/");

		const char *rest = skip_directories(at, from);
		g_autofree char *above = rest ? g_strndup(path, at - path) : NULL;

		if (rest)
			g_ptr_array_add(results, g_build_filename(map->to, rest, NULL));
		if (rest && *above && !g_path_is_absolute(map->to))
			g_ptr_array_add(results, g_build_filename(above, map->to, rest, NULL));
	}
}

GPtrArray *mx_path_map_apply(const MxPathMap *map, const char *path)
{
	GPtrArray *results = g_ptr_array_new_with_free_func(g_free);
	const char *rest = skip_directories(path, map->from);

	if (!rest && map->absolute_from && *path)
		rest = skip_directories(path, map->absolute_from);
	if (rest)
		g_ptr_array_add(results, g_build_filename(map->to, rest, NULL));
	if (map->absolute_from)
		apply_inside(map, path, results);
	return results;
}
