#include "display/commands/statement.h"

#include <string.h>

#include "display/load/group.h"

#define SPACES " \t\f\v"

static const char *skip_spaces(const char *at)
{
	return at + strspn(at, SPACES);
}

static bool is_quote(char c)
{
	return c == '"' || c == '\'';
}

/* Only in double quotes does a backslash escape, and only these, so regexes are left alone. */
static bool is_escape(char quote, const char *at)
{
	return quote == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
}

/* The quote that closes the one at @open, or NULL. */
static const char *closing_quote(const char *open)
{
	for (const char *at = open + 1; *at; at += 1 + is_escape(*open, at))
		if (*at == *open)
			return at;
	return NULL;
}

const char *mx_line_content_end(const char *line)
{
	const char *end = line;

	for (const char *at = line; *at; at++) {
		if (*at == '#' && (at == line || strchr(SPACES, at[-1])))
			break;
		if (is_quote(*at))
			at = closing_quote(at) ?: at;
		if (!strchr(SPACES, *at))
			end = at + 1;
	}
	return end;
}

/* Makes the text from @start to @end argument @index, without its quotes if it is @quoted. */
static void set_argument(MxStatement *statement, unsigned index, const char *start, const char *end,
			 bool quoted)
{
	char quote = (char)(quoted ? *start : 0);
	char *argument = statement->arguments[index] = g_malloc0(end - start + 1);
	size_t *offsets = statement->offsets[index] = g_new(size_t, end - start + 1);

	for (const char *at = start + quoted; at < end - quoted; at++) {
		*offsets++ = at - statement->text;
		at += is_escape(quote, at);
		*argument++ = *at;
	}
	*offsets = end - quoted - statement->text;
}

static bool fail_usage(MxStatement *statement, const char *where, const char *problem,
		       GError **error)
{
	const MxCommand *command = statement->command;

	statement->fault = where - statement->text;
	return mx_fail(error, MX_ERROR_USAGE, "%s; usage: %s%s%s", problem, command->name,
		       command->usage ? " " : "", command->usage ?: "");
}

/* The rest of a line ends before a last word of digits if that can be the optional argument. */
static const char *rest_end(MxArity arity, const char *start, const char *end)
{
	const char *digits = end;

	while (arity.optional && digits > start && g_ascii_isdigit(digits[-1]))
		digits--;

	const char *before = digits;

	while (before > start && strchr(SPACES, before[-1]))
		before--;
	return before < digits ? before : end;
}

static bool parse_arguments(MxStatement *statement, const char *at, const char *end, GError **error)
{
	const MxCommand *command = statement->command;
	MxArity arity = mx_command_arity(command);
	unsigned count = 0;

	for (at = skip_spaces(at); at < end; count++) {
		const char *close = is_quote(*at) ? closing_quote(at) : NULL;
		const char *stop = close ? close + 1 : at + strcspn(at, SPACES);

		if (count == arity.required + arity.optional)
			return fail_usage(statement, at, "too many arguments", error);
		if (is_quote(*at) && !close)
			return fail_usage(statement, at, "this quote is not closed", error);
		if (command->flags & MX_COMMAND_REST && count + 1 == arity.required)
			stop = MAX(stop, rest_end(arity, at, end));
		set_argument(statement, count, at, stop, close == stop - 1);
		at = skip_spaces(stop);
	}
	return count >= arity.required ||
	       fail_usage(statement, end, "an argument is missing", error);
}

bool mx_statement_parse(MxStatement *statement, const char *line, GError **error)
{
	statement->text = g_strdup(line);

	const char *start = skip_spaces(statement->text),
		   *end = mx_line_content_end(statement->text);

	statement->fault = start - statement->text;
	if (start >= end)
		return true;

	g_autofree char *word = g_strndup(start, strcspn(start, SPACES));

	statement->command = mx_command_find(mx_commands, word + (*word == '-'), error);
	return statement->command && parse_arguments(statement, start + strlen(word), end, error);
}

static bool may_be_optional_argument(const char *word)
{
	return *word != '-' && !strchr(word, '/') && !g_str_has_suffix(word, ".er") &&
	       !g_str_has_suffix(word, ".erg") && !mx_is_experiment(word) && !mx_is_group(word);
}

bool mx_statement_take(MxStatement *statement, char ***words, GError **error)
{
	char **word = *words;
	const MxCommand *command =
		mx_command_find(mx_commands, *word + 1 + ((*word)[1] == '-'), error);
	MxArity arity = command ? mx_command_arity(command) : (MxArity){ 0 };
	unsigned count = 0;

	while (word[count + 1] && count < arity.required + arity.optional &&
	       (count < arity.required || may_be_optional_argument(word[count + 1])))
		count++;

	char *used[MX_MAX_ARGUMENTS + 2] = { 0 };

	memcpy(used, word, (count + 1) * sizeof(*word));
	statement->text = g_strjoinv(" ", used);
	statement->command = command;
	*words += count + 1;

	const char *at = statement->text + strlen(*word);

	for (unsigned i = 0; i < count; i++) {
		const char *start = at + 1;

		at = start + strlen(word[i + 1]);
		set_argument(statement, i, start, at, false);
	}
	return command && (count >= arity.required ||
			   fail_usage(statement, at, "an argument is missing", error));
}

void mx_statement_blame(MxStatement *statement, const char *where)
{
	statement->fault = SIZE_MAX;
	for (unsigned i = 0; i < MX_MAX_ARGUMENTS && statement->arguments[i]; i++) {
		size_t offset = (uintptr_t)where - (uintptr_t)statement->arguments[i];

		if (offset <= strlen(statement->arguments[i]))
			statement->fault = statement->offsets[i][offset];
	}
}

void mx_statement_clear(MxStatement *statement)
{
	for (unsigned i = 0; i < MX_MAX_ARGUMENTS; i++) {
		g_free(statement->arguments[i]);
		g_free(statement->offsets[i]);
	}
	g_free(statement->text);
	*statement = (MxStatement){ 0 };
}
