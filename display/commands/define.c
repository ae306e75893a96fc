/* The commands that name sets of threads or modules, and index objects. */
#include "display/analysis/group/indexes.h"
#include "display/analysis/group/sets.h"
#include "display/commands/command.h"

static const char *const kinds[MX_SET_KINDS + 1] = {
	[MX_SET_THREADS] = "threads",
	[MX_SET_MODULES] = "modules",
};

static bool run_combine(MxCall *call, GError **error)
{
	const char *name = call->arguments[1], *members = call->arguments[2];
	int kind = mx_choice_find(kinds, call->arguments[0], error);

	if (kind < 0)
		return false;
	if (!*name)
		return mx_call_fail(call, name, error, "a set needs a name");
	if (!g_ascii_strcasecmp(members, "off"))
		return mx_set_remove(call->analysis, kind, name) ||
		       mx_call_fail(call, name, error, "no set of %s is called '%.80s'",
				    kinds[kind], name);
	call->fault = members;

	int64_t count = mx_set_define(call->analysis, kind, name, members, &call->fault, error);

	if (!count && !mx_call_is_for_any_experiment(call))
		mx_analysis_warn(call->analysis, "'%s' matches no %s", members, kinds[kind]);
	return count >= 0;
}

const MxCommand mx_command_combine = {
	.name = "combine",
	.usage = "threads|modules NAME LIST|/REGEX/|off",
	.help = "Take several threads or load objects as one, called NAME",
	.flags = MX_COMMAND_SETTING | MX_COMMAND_REST,
	.choices = kinds,
	.run = run_combine,
};

static bool run_indxobj_define(MxCall *call, GError **error)
{
	return mx_index_define(call->analysis, call->arguments[0], call->arguments[1], &call->fault,
			       error);
}

const MxCommand mx_command_indxobj_define = {
	.name = "indxobj_define",
	.usage = "NAME EXPRESSION",
	.help = "Define an index object, which groups samples by an expression's value",
	.flags = MX_COMMAND_SETTING | MX_COMMAND_REST,
	.completion = MX_COMPLETE_EXPRESSION,
	.run = run_indxobj_define,
};
