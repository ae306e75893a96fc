#include "display/commands/command.h"

#include <string.h>

#include "display/model/suggest.h"

static bool begins_with(const char *name, const char *word)
{
	return name && *word && !g_ascii_strncasecmp(name, word, strlen(word));
}

static bool is_named(const char *name, const char *word)
{
	return name && !g_ascii_strcasecmp(name, word);
}

static void fail_unknown(const MxCommand *const *commands, const char *word, GError **error)
{
	MxSuggestions suggestions = { .word = word };

	for (; *commands; commands++) {
		mx_suggestions_offer(&suggestions, (*commands)->name);
		mx_suggestions_offer(&suggestions, (*commands)->alias);
	}
	mx_fail(error, MX_ERROR_USAGE, "unknown command '%.80s'%s", word,
		suggestions.count ? "" : "; 'help' lists them");
	mx_suggestions_append(&suggestions, error);
}

const MxCommand *mx_command_find(const MxCommand *const *commands, const char *word, GError **error)
{
	g_autoptr(GString) rivals = g_string_new(NULL);
	const MxCommand *found = NULL;

	for (const MxCommand *const *at = commands; *at; at++) {
		const MxCommand *command = *at;

		if (is_named(command->name, word) || is_named(command->alias, word))
			return command;
		if (!begins_with(command->name, word) && !begins_with(command->alias, word))
			continue;
		if (!found || command->generation < found->generation) {
			found = command;
			g_string_truncate(rivals, 0);
		} else if (command->generation == found->generation) {
			g_string_append_printf(rivals, ", %s", command->name);
		}
	}
	if (!found)
		fail_unknown(commands, word, error);
	else if (rivals->len)
		mx_fail(error, MX_ERROR_USAGE, "'%s' could mean %s%s", word, found->name,
			rivals->str);
	return rivals->len ? NULL : found;
}

int mx_choice_find(const char *const *choices, const char *word, GError **error)
{
	int found = -1, count = 0;

	for (int i = 0; choices[i]; i++) {
		if (is_named(choices[i], word))
			return i;
		if (begins_with(choices[i], word)) {
			found = i;
			count++;
		}
	}
	if (count == 1)
		return found;

	g_autofree char *list = g_strjoinv(", ", (char **)choices);
	MxSuggestions suggestions = { .word = word };

	for (int i = 0; choices[i]; i++)
		mx_suggestions_offer(&suggestions, choices[i]);
	mx_fail(error, MX_ERROR_USAGE, "'%.80s' is not one of: %s", word, list);
	mx_suggestions_append(&suggestions, error);
	return -1;
}

bool mx_call_fail(MxCall *call, const char *where, GError **error, const char *format, ...)
{
	va_list arguments;

	call->fault = where;
	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(MX_ERROR, MX_ERROR_USAGE, format, arguments));
	va_end(arguments);
	return false;
}
