#include "display/source/paths.h"

#include <string.h>

#include "common/base/fence.h"

static void clear_map(void *data)
{
	MxPathMap *map = data;

	g_free(map->from);
	g_free(map->to);
}

static void *create_paths(G_GNUC_UNUSED MxAnalysis *analysis)
{
	MxSourcePaths *paths = g_new0(MxSourcePaths, 1);

	paths->directories = g_ptr_array_new_with_free_func(g_free);
	paths->maps = g_array_new(FALSE, FALSE, sizeof(MxPathMap));
	g_array_set_clear_func(paths->maps, clear_map);
	mx_source_paths_add(paths, MX_PATH_OF_EXPERIMENTS ":.");
	paths->defaults = paths->directories->len;
	return paths;
}

static void free_paths(void *data)
{
	g_autofree MxSourcePaths *paths = data;

	g_ptr_array_unref(paths->directories);
	g_array_unref(paths->maps);
	g_strfreev(paths->allowed);
}

MxSourcePaths *mx_source_paths(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { create_paths, free_paths, .is_setting = true };

	return mx_analysis_attached(analysis, &attachment);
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

	for (char **entry = entries; *entry; entry++)
		if (**entry)
			g_ptr_array_add(paths->directories, expand_home(*entry));
	paths->version++;
}

void mx_source_paths_map(MxSourcePaths *paths, const char *from, const char *to)
{
	MxPathMap map = { g_strdup(from), expand_home(to) };

	g_array_append_val(paths->maps, map);
	paths->version++;
}

void mx_source_paths_restrict(MxSourcePaths *paths, const char *const *roots)
{
	g_strfreev(paths->allowed);
	paths->allowed = g_strdupv((char **)roots);
	for (const char *const *root = roots; *root; root++)
		g_ptr_array_insert(paths->directories, (gint)paths->defaults++, g_strdup(*root));
	paths->version++;
}

bool mx_source_paths_allow(const MxSourcePaths *paths, const char *path)
{
	g_autofree char *real = paths->allowed ? mx_path_resolve(path) : NULL;

	for (char **root = paths->allowed; root && *root; root++)
		if (mx_path_is_under(real, *root))
			return true;
	return !paths->allowed;
}

char *mx_path_map_apply(const MxPathMap *map, const char *path)
{
	size_t length = strlen(map->from);

	while (length && map->from[length - 1] == '/')
		length--;
	if (strncmp(path, map->from, length) != 0 || (path[length] && path[length] != '/'))
		return NULL;
	return g_build_filename(map->to, path + length, NULL);
}
