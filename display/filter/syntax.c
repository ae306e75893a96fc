/* Makes the leaves of a filter's tree. */
#include <string.h>

#include "common/base/array.h"
#include "common/base/error.h"
#include "common/base/units.h"
#include "display/filter/expression.h"

static void free_node(void *data)
{
	MxExpression *node = data;

	g_clear_pointer(&node->items, g_array_unref);
	g_free(node);
}

static void clear_test(void *test)
{
	g_array_unref(((MxNameTest *)test)->names);
}

MxSyntax *mx_syntax_new(MxTokenFunc find_token)
{
	MxSyntax *syntax = g_new0(MxSyntax, 1);

	syntax->nodes = g_ptr_array_new_with_free_func(free_node);
	syntax->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)mx_pattern_free);
	syntax->tests = mx_array_new(sizeof(MxNameTest), clear_test);
	syntax->find_token = find_token;
	return syntax;
}

void mx_syntax_free(MxSyntax *syntax)
{
	if (!syntax)
		return;
	g_ptr_array_unref(syntax->nodes);
	g_array_unref(syntax->tests);
	g_ptr_array_unref(syntax->patterns);
	g_clear_error(&syntax->error);
	g_free(syntax);
}

MxExpression *mx_syntax_fail(MxSyntax *syntax, size_t offset, const char *format, ...)
{
	va_list arguments;

	if (syntax->error)
		return NULL;
	va_start(arguments, format);
	syntax->error = g_error_new_valist(MX_ERROR, MX_ERROR_USAGE, format, arguments);
	va_end(arguments);
	syntax->fault = offset;
	return NULL;
}

MxExpression *mx_syntax_node(MxSyntax *syntax, size_t offset, MxOperator op)
{
	MxExpression *node = g_new0(MxExpression, 1);

	node->op = op;
	node->offset = offset;
	g_ptr_array_add(syntax->nodes, node);
	return node;
}

static bool read_integer(const char *text, int64_t *number)
{
	bool is_hex = !g_ascii_strncasecmp(text, "0x", 2);
	size_t digits = strspn(text, G_CSET_DIGITS);
	bool is_whole = text[digits] == '.' && !text[digits + 1 + strspn(text + digits + 1, "0")];
	g_autofree char *whole = is_whole ? g_strndup(text, digits) : g_strdup(text + 2 * is_hex);

	return g_ascii_string_to_signed(whole, is_hex ? 16 : 10, 0, INT64_MAX, number, NULL);
}

MxExpression *mx_syntax_literal(MxSyntax *syntax, size_t offset, const char *text)
{
	MxExpression *node = mx_syntax_node(syntax, offset, MX_OP_NUMBER);

	if (read_integer(text, &node->number))
		return node;
	node->has_unit = text[strspn(text, G_CSET_DIGITS ".")];
	if (node->has_unit && mx_parse_quantity(text, mx_time_units, &node->number))
		return node;
	return mx_syntax_fail(
		syntax, offset,
		"'%.80s' is neither a whole number below 2^63 nor a time such as 1.5s", text);
}

const MxDefinition *mx_definition_find(const GArray *definitions, const char *name)
{
	for (guint i = 0; definitions && i < definitions->len; i++)
		if (!g_ascii_strcasecmp(g_array_index(definitions, MxDefinition, i).name, name))
			return &g_array_index(definitions, MxDefinition, i);
	return NULL;
}

/* The user's text does not have the definition's, so all its faults are at its name. */
static MxExpression *expand(MxSyntax *syntax, size_t offset, const MxDefinition *definition)
{
	size_t scanned = syntax->scanned;
	guint first = syntax->nodes->len;

	syntax->expanded += strlen(definition->text);
	if (syntax->expanded > MX_MAX_FILTER_BYTES)
		return mx_syntax_fail(syntax, offset,
				      "the index objects in a filter have at most %d bytes in all",
				      MX_MAX_FILTER_BYTES);

	bool parsed = mx_syntax_parse(syntax, definition->text);

	syntax->scanned = scanned;
	if (!parsed)
		syntax->fault = offset;
	for (guint i = first; i < syntax->nodes->len; i++)
		((MxExpression *)syntax->nodes->pdata[i])->offset = offset;
	return parsed ? syntax->root : NULL;
}

MxExpression *mx_syntax_token(MxSyntax *syntax, size_t offset, const char *name)
{
	const MxToken *token = syntax->find_token(name);
	const MxDefinition *definition = mx_definition_find(syntax->definitions, name);

	if (!token && definition)
		return expand(syntax, offset, definition);
	if (!token)
		return mx_syntax_fail(syntax, offset,
				      "unknown token '%.80s'; 'describe' lists them", name);

	bool is_constant = token->kind == MX_TOKEN_CONSTANT;
	MxExpression *node =
		mx_syntax_node(syntax, offset, is_constant ? MX_OP_NUMBER : MX_OP_TOKEN);

	node->token = token;
	node->number = token->constant;
	if (!is_constant)
		node->varies = token->by_thread ? MX_VARIES_BY_THREAD
			       : token->by_time ? MX_VARIES_BY_TIME
						: MX_VARIES_BY_SAMPLE;
	return node;
}

MxExpression *mx_syntax_names(MxSyntax *syntax, size_t offset, const MxExpression *token,
			      const char *regex, bool whole)
{
	g_autoptr(GError) error = NULL;

	if (!token->token)
		return mx_syntax_fail(syntax, token->offset, "an index object takes no argument");
	if (token->token->kind < MX_TOKEN_FUNCTIONS)
		return mx_syntax_fail(syntax, token->offset, "%s takes no argument",
				      token->token->name);
	if (syntax->patterns->len == MX_MAX_FILTER_PATTERNS)
		return mx_syntax_fail(syntax, offset, "a filter has at most %d regular expressions",
				      MX_MAX_FILTER_PATTERNS);

	MxNamePattern names = { token->token, mx_pattern_new(regex, whole, &error) };

	if (!names.pattern)
		return mx_syntax_fail(syntax, offset, "%s", error->message);

	MxExpression *node = mx_syntax_node(syntax, token->offset, MX_OP_NAMES);

	g_ptr_array_add(syntax->patterns, names.pattern);
	node->token = token->token;
	node->items = g_array_new(FALSE, FALSE, sizeof(MxNamePattern));
	g_array_append_val(node->items, names);
	return node;
}
