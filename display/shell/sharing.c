#include "display/shell/sharing.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"

/* What follows the zip file or jar that @path leads into, or NULL. */
static const char *entry_of(const char *path)
{
	const char *suffix = strstr(path, ".zip/") ?: strstr(path, ".jar/");

	return suffix ? strchr(suffix, '/') + 1 : NULL;
}

static size_t directory_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return (entry_of(path) ?: slash ? slash + 1 : path) - path;
}

static int compare_directories(const char *first, const char *second)
{
	size_t a = directory_length(first), b = directory_length(second);

	return strncmp(first, second, MIN(a, b)) ?: (a > b) - (a < b);
}

static int compare_paths(const void *a, const void *b)
{
	const char *first = *(char *const *)a, *second = *(char *const *)b;

	return compare_directories(first, second) ?: strcmp(first, second);
}

/* The @count @paths are of one directory. A JVM's profile has hundreds from the JDK's zip file. */
static void say_directory(const char *const *paths, guint count)
{
	size_t length = directory_length(*paths);
	bool only_counts = entry_of(*paths) && count > 1;
	g_autoptr(GString) line = g_string_new(*paths);

	if (only_counts)
		g_string_append_printf(g_string_truncate(line, length - 1), ": %u files", count);
	for (guint i = 1; !only_counts && i < count; i++)
		g_string_append_printf(line, ", %s", paths[i] + length);
	mx_text_say("  %s", line->str);
}

void mx_say_sources_held(const char *name, GHashTable *paths)
{
	guint count;
	g_autofree const char **sorted =
		(const char **)g_hash_table_get_keys_as_array(paths, &count);

	if (count)
		mx_text_say("%s holds the text of %u source file%s:", name, count,
			    count == 1 ? "" : "s");
	qsort(sorted, count, sizeof(*sorted), compare_paths);
	for (guint first = 0, end = 0; first < count; first = end) {
		while (end < count && !compare_directories(sorted[first], sorted[end]))
			end++;
		say_directory(sorted + first, end - first);
	}
}
