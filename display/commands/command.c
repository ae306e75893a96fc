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
	g_autoptr(GString) candidates = g_string_new(NULL);
	const MxCommand *found = NULL;
	unsigned count = 0;

	for (const MxCommand *const *at = commands; *at; at++) {
		const MxCommand *command = *at;

		if (is_named(command->name, word) || is_named(command->alias, word))
			return command;
		if (begins_with(command->name, word) || begins_with(command->alias, word)) {
			g_string_append_printf(candidates, count++ ? ", %s" : "%s", command->name);
			found = command;
		}
	}
	if (!count)
		fail_unknown(commands, word, error);
	else if (count > 1)
		mx_fail(error, MX_ERROR_USAGE, "'%s' could mean %s", word, candidates->str);
	return count == 1 ? found : NULL;
}

MxArity mx_command_arity(const MxCommand *command)
{
	MxArity arity = { 0 };
	int depth = 0;

	for (const char *at = command->usage ?: ""; *at; at += *at == ' ') {
		bool is_required = false;

		for (; *at && *at != ' '; at++) {
			depth += (*at == '[') - (*at == ']');
			is_required |= !depth && *at != ']';
		}
		arity.required += is_required;
		arity.optional += !is_required;
	}
	return arity;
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

bool mx_call_is_for_any_experiment(const MxCall *call)
{
	return call->frontend->settings_only || !call->analysis->profile->experiments->len;
}
