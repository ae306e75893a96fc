#include "display/shell/complete.h"

#include <string.h>

#include "common/base/text.h"
#include "display/analysis/select/tokens.h"

typedef struct {
	MxAnalysis *analysis;
	const char *word; /* the part of the line that is replaced */
	GPtrArray *matches;
} Completion;

/* Offers @name if it starts with @typed, the end of the line, which may begin before the word. */
static void offer(Completion *self, const char *name, const char *typed, bool any_case)
{
	if (any_case ? g_ascii_strncasecmp(name, typed, strlen(typed)) != 0
		     : !g_str_has_prefix(name, typed))
		return;

	g_autofree char *printable = mx_text_printable(name);

	if (!g_str_equal(printable, name))
		return;
	if (typed <= self->word)
		g_ptr_array_add(self->matches, g_strdup(name + (self->word - typed)));
	else
		g_ptr_array_add(self->matches, g_strdup_printf("%.*s%s", (int)(typed - self->word),
							       self->word, name));
}

static void offer_functions(Completion *self, const char *typed)
{
	MxAnalysis *analysis = self->analysis;
	MxView *view = mx_analysis_complete_view(analysis, analysis->mode, NULL);

	if (!view)
		return;

	g_autoptr(GArray) functions = mx_view_functions(view);
	MxNameForm form = strchr(typed, '(') ? MX_NAME_LONG : MX_NAME_SHORT;

	for (guint i = 0; i < functions->len; i++)
		offer(self,
		      mx_function_name(analysis->profile->catalog,
				       g_array_index(functions, uint32_t, i), form),
		      typed, false);
}

static void offer_in_expression(Completion *self, const char *expression)
{
	const char *open = NULL, *typed = expression;

	for (const char *at = expression; *at; at++) {
		if (*at == '"')
			open = open ? NULL : at;
		if (!g_ascii_isalpha(*at))
			typed = at + 1;
	}
	if (open)
		offer_functions(self, open + 1);
	for (const MxSampleToken *each = mx_tokens; !open && each->token.name; each++)
		offer(self, each->token.name, typed, true);
}

static const char *next_word(const char *at)
{
	at += strcspn(at, " \t");
	return *at ? at + strspn(at, " \t'") : NULL;
}

GPtrArray *mx_complete(MxAnalysis *analysis, const char *line, size_t start)
{
	g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(g_free);
	Completion self = { analysis, line + start, matches };
	const char *at = line + strspn(line, " \t");
	MxCompletion due = MX_COMPLETE_COMMAND;

	while (due == MX_COMPLETE_COMMAND && next_word(at)) {
		g_autofree char *name = g_strndup(at, strcspn(at, " \t"));
		const MxCommand *command = mx_command_find(mx_commands, name, NULL);

		at = next_word(at);
		due = command ? command->completion : MX_COMPLETE_NOTHING;
		if (!command || !command->choices)
			continue;
		if (next_word(at)) {
			at = next_word(at);
			continue;
		}
		for (const char *const *choice = command->choices; *choice; choice++)
			offer(&self, *choice, at, true);
		due = MX_COMPLETE_NOTHING;
	}
	for (const MxCommand *const *each = mx_commands; due == MX_COMPLETE_COMMAND && *each;
	     each++)
		offer(&self, (*each)->name, at, true);
	if (due == MX_COMPLETE_FUNCTION)
		offer_functions(&self, at + (*at == '"'));
	if (due == MX_COMPLETE_EXPRESSION)
		offer_in_expression(&self, at);
	return due == MX_COMPLETE_FILE ? NULL : g_steal_pointer(&matches);
}
