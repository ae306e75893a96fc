#include "display/shell/sharing.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "display/shell/shell.h"

static void *create_flag(G_GNUC_UNUSED MxAnalysis *analysis)
{
	return g_new0(bool, 1);
}

static bool *keeps_arguments(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { create_flag, g_free, .is_setting = true };

	return mx_analysis_attached(analysis, &attachment);
}

/* Those of `sh -c` or `env` are the children's, so the program's own are left out too. */
char *mx_shared_command_line(MxAnalysis *analysis)
{
	const MxExperiment *first = analysis->profile->experiments->pdata[0];
	const char *const *command = (const char *const *)first->manifest->command;
	g_auto(GStrv) bare = mx_text_without_arguments(command);

	return mx_text_command_line(*keeps_arguments(analysis) ? command
							       : (const char *const *)bare);
}

void mx_forget_arguments(MxAnalysis *analysis)
{
	const GPtrArray *experiments = analysis->profile->experiments;

	for (guint i = 0; !*keeps_arguments(analysis) && i < experiments->len; i++) {
		MxManifest *manifest = ((MxExperiment *)experiments->pdata[i])->manifest;
		g_auto(GStrv) command = manifest->command;

		manifest->command = mx_text_without_arguments((const char *const *)command);
	}
}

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

static bool share(MxCall *call, G_GNUC_UNUSED GError **error)
{
	return call->shell->shares = true;
}

const MxCommand mx_command_share = {
	.name = "share",
	.help = "Let others read the files that are written, as the umask allows",
	.flags = MX_COMMAND_STANDALONE | MX_COMMAND_FROM_START,
	.generation = 4,
	.run = share,
};

static bool keep_arguments(MxCall *call, G_GNUC_UNUSED GError **error)
{
	return *keeps_arguments(call->analysis) = true;
}

const MxCommand mx_command_arguments = {
	.name = "arguments",
	.help = "Put the program's arguments in pages and exports",
	.flags = MX_COMMAND_SETTING | MX_COMMAND_FROM_START,
	.generation = 4,
	.run = keep_arguments,
};
