/* The commands that say where sources are. */
#include "common/base/error.h"
#include "display/commands/command.h"
#include "display/query/sources.h"

#define PATH_FLAGS (MX_COMMAND_SETTING | MX_COMMAND_HOISTED)

static bool add_path(MxCall *call, G_GNUC_UNUSED GError **error)
{
	mx_source_paths_add(mx_source_paths(call->analysis), call->arguments[0]);
	return true;
}

static bool set_path(MxCall *call, GError **error)
{
	MxSourcePaths *paths = mx_source_paths(call->analysis);

	g_ptr_array_set_size(paths->directories, 0);
	paths->defaults = 0;
	return add_path(call, error);
}

const MxCommand mx_command_setpath = {
	.name = "setpath",
	.usage = "DIRECTORY[:DIRECTORY]...",
	.help = "Replace the search path for sources, which starts as " MX_PATH_OF_EXPERIMENTS ":.",
	.flags = PATH_FLAGS,
	.completion = MX_COMPLETE_FILE,
	.in_src = &mx_command_setpath,
	.run = set_path,
};

const MxCommand mx_command_addpath = {
	.name = "addpath",
	.usage = "DIRECTORY[:DIRECTORY]...",
	.help = "Also look for sources in these directories, zip files or jars",
	.flags = PATH_FLAGS,
	.completion = MX_COMPLETE_FILE,
	.in_src = &mx_command_addpath,
	.run = add_path,
};

static bool map_path(MxCall *call, GError **error)
{
	if (!*call->arguments[0] || !*call->arguments[1])
		return mx_fail(error, MX_ERROR_USAGE, "pathmap takes two paths that are not empty");
	mx_source_paths_map(mx_source_paths(call->analysis), call->arguments[0],
			    call->arguments[1]);
	return true;
}

const MxCommand mx_command_pathmap = {
	.name = "pathmap",
	.usage = "OLD NEW",
	.help = "Look under NEW for sources that were recorded under OLD",
	.flags = PATH_FLAGS,
	.completion = MX_COMPLETE_FILE,
	.in_src = &mx_command_pathmap,
	.run = map_path,
};
