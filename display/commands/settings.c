/* The commands that say what reports show. */
#include <string.h>

#include "display/commands/command.h"

static bool set_limit(MxCall *call, GError **error)
{
	guint64 limit;

	if (!g_ascii_string_to_unsigned(call->arguments[0], 10, 0, UINT32_MAX, &limit, NULL))
		return mx_fail(error, MX_ERROR_USAGE,
			       "the limit is a whole number of rows up to %u, or 0 for all",
			       UINT32_MAX);
	call->analysis->limit = limit;
	return true;
}

const MxCommand mx_command_limit = {
	.name = "limit",
	.usage = "N",
	.help = "Show only the first N rows, <Total> included; 0 shows all",
	.flags = MX_COMMAND_SETTING,
	.run = set_limit,
};

static const char *const name_forms[MX_NAME_FORMS + 1] = {
	[MX_NAME_LONG] = "long",
	[MX_NAME_SHORT] = "short",
	[MX_NAME_MANGLED] = "mangled",
};

static bool set_name(MxCall *call, GError **error)
{
	static const char *const suffixes[] = { "nosoname", "soname", NULL };
	const char *text = call->arguments[0], *colon = strchr(text, ':');
	g_autofree char *word = g_strndup(text, strcspn(text, ":"));
	int form = mx_choice_find(name_forms, word, error);

	if (form < 0)
		return false;

	int suffix = colon ? mx_choice_find(suffixes, colon + 1, error) : 0;

	if (suffix < 0) {
		call->fault = colon + 1;
		return false;
	}
	call->analysis->name_form = form;
	call->analysis->name_objects = suffix;
	return true;
}

const MxCommand mx_command_name = {
	.name = "name",
	.usage = "long|short|mangled[:soname]",
	.help = "Choose how functions are named",
	.flags = MX_COMMAND_SETTING,
	.choices = name_forms,
	.in_src = &mx_command_name,
	.run = set_name,
};

static bool set_view_mode(MxCall *call, GError **error)
{
	int mode = mx_choice_find(mx_view_mode_names, call->arguments[0], error);

	if (mode >= 0)
		call->analysis->mode = mode;
	return mode >= 0;
}

const MxCommand mx_command_viewmode = {
	.name = "viewmode",
	.usage = "user|expert|machine",
	.help = "Show the program's frames, the runtime's too, or physical frames",
	.flags = MX_COMMAND_SETTING,
	.choices = mx_view_mode_names,
	.run = set_view_mode,
};
