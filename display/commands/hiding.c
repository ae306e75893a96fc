/* The commands that choose how much of each load object is shown. */
#include <string.h>

#include "display/model/suggest.h"
#include "display/query/visibility.h"
#include "display/shell/shell.h"

static bool check_object(MxCall *call, const char *word, const char *where, GError **error)
{
	const MxCatalog *catalog = call->analysis->profile->catalog;
	MxSuggestions suggestions = { .word = word };

	/* An .mxrc serves every experiment. */
	if (call->shell->settings_only || !call->analysis->profile->experiments->len)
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

#define VISIBILITY_COMMAND(word, visibility, text)                                                 \
	const MxCommand mx_command_##word = {                                                      \
		.name = #word,                                                                     \
		.usage = "all|OBJECT,...",                                                         \
		.help = (text),                                                                    \
		.required = 1,                                                                     \
		.flags = MX_COMMAND_REST | MX_COMMAND_SETTING,                                     \
		.generation = 2,                                                                   \
		.data = GUINT_TO_POINTER(visibility),                                              \
		.run = set_visibility,                                                             \
	}

VISIBILITY_COMMAND(object_show, MX_VISIBILITY_SHOW, "Show all functions of these load objects");
VISIBILITY_COMMAND(object_hide, MX_VISIBILITY_HIDE,
		   "Show each of these load objects as one function");
VISIBILITY_COMMAND(object_api, MX_VISIBILITY_API,
		   "Show only the functions by which these load objects are entered");
VISIBILITY_COMMAND(object_fold, MX_VISIBILITY_FOLD, "Charge these load objects to their callers");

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
	.required = 1,
	.flags = MX_COMMAND_SETTING,
	.choices = switches,
	.generation = 2,
	.run = set_only_my_code,
};
