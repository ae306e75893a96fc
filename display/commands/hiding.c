/* The commands that choose how much of each load object is shown. */
#include <string.h>

#include "display/commands/command.h"
#include "display/model/suggest.h"
#include "display/query/visibility.h"

static bool check_object(MxCall *call, const char *word, const char *where, GError **error)
{
	const MxCatalog *catalog = call->analysis->profile->catalog;
	MxSuggestions suggestions = { .word = word };

	if (mx_call_is_for_any_experiment(call))
		return true;
	for (guint i = MX_OBJECT_NONE + 1; i < catalog->objects->len; i++) {
		if (mx_object_is_called(mx_object(catalog, i), word))
			return true;
		mx_suggestions_offer(&suggestions, mx_object(catalog, i)->name);
	}
	mx_call_fail(call, where, error, "object_list has no load object called '%s'", word);
	mx_suggestions_append(&suggestions, error);
	return false;
}

static bool set_visibility(MxCall *call, GError **error)
{
	MxVisibility visibility = GPOINTER_TO_UINT(call->command->data);
	const char *list = call->arguments[0];

	if (!g_ascii_strcasecmp(list, "all")) {
		mx_visibility_set(call->analysis, NULL, visibility);
		return true;
	}
	if (!*list)
		return mx_call_fail(call, list, error, "name a load object, or 'all'");

	g_auto(GStrv) words = g_strsplit(list, ",", -1);

	for (char **word = words; *word; word++) {
		size_t length = strlen(*word);

		if (!check_object(call, g_strstrip(*word), list, error))
			return false;
		list += length + 1;
	}
	for (char **word = words; *word; word++)
		mx_visibility_set(call->analysis, *word, visibility);
	return true;
}

#define SETS(visibility)                                                                           \
	.usage = "all|OBJECT,...", .flags = MX_COMMAND_REST | MX_COMMAND_SETTING,                  \
	.data = GUINT_TO_POINTER(visibility), .run = set_visibility

const MxCommand mx_command_object_show = {
	.name = "object_show",
	.help = "Show all functions of these load objects",
	SETS(MX_VISIBILITY_SHOW),
};

const MxCommand mx_command_object_hide = {
	.name = "object_hide",
	.help = "Show each of these load objects as one function",
	SETS(MX_VISIBILITY_HIDE),
};

const MxCommand mx_command_object_api = {
	.name = "object_api",
	.help = "Show only the functions by which these load objects are entered",
	SETS(MX_VISIBILITY_API),
};

const MxCommand mx_command_object_fold = {
	.name = "object_fold",
	.help = "Charge these load objects to their callers",
	SETS(MX_VISIBILITY_FOLD),
};

static const char *const switches[] = { "off", "on", NULL };

static bool set_only_my_code(MxCall *call, GError **error)
{
	int choice = mx_choice_find(switches, call->arguments[0], error);

	if (choice >= 0)
		mx_visibility_set_only_mine(call->analysis, choice);
	return choice >= 0;
}

const MxCommand mx_command_only_my_code = {
	.name = "only_my_code",
	.usage = "on|off",
	.help = "Charge system libraries and runtimes' own code to their callers",
	.flags = MX_COMMAND_SETTING,
	.choices = switches,
	.run = set_only_my_code,
};
