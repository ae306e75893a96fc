#include "display/filter/filter.h"

#include <string.h>

#include "display/filter/expression.h"

typedef struct {
	MxCondition condition;
	MxSyntax *syntax;
	const MxAnalysis *analysis;
} Filter;

/* Only the experiment tells that a thread's name depends on the time. */
static void vary_by_time(Filter *self)
{
	for (guint i = 0; i < self->syntax->nodes->len; i++) {
		MxExpression *node = self->syntax->nodes->pdata[i];

		if (node->varies == MX_VARIES_BY_THREAD)
			node->varies = MX_VARIES_BY_TIME;
	}
	self->condition.by_thread = false;
}

static bool prepare(MxCondition *condition, MxAnalysis *analysis, GError **error)
{
	Filter *self = (Filter *)condition;

	self->analysis = analysis;
	for (guint i = 0; i < self->syntax->nodes->len; i++) {
		const MxToken *token = ((MxExpression *)self->syntax->nodes->pdata[i])->token;

		if (token && token->prepare && !token->prepare(analysis, error))
			return false;
	}
	for (guint i = 0; i < self->syntax->tests->len; i++) {
		if (!mx_name_test_prepare(self->syntax->tests->pdata[i], analysis, error))
			return false;
		if (mx_name_test_splits_thread(self->syntax->tests->pdata[i]))
			vary_by_time(self);
	}
	return true;
}

int64_t mx_filter_value(MxCondition *condition, const MxThread *thread, const MxSample *sample,
			GError **error)
{
	const Filter *self = (Filter *)condition;
	MxEvaluation evaluation = { .analysis = self->analysis,
				    .thread = thread,
				    .sample = sample };
	int64_t value = sample->stack == MX_STACK_EMPTY
				? mx_evaluate_possible(self->syntax->root, true, &evaluation)
				: mx_evaluate(self->syntax->root, &evaluation);

	if (evaluation.problem)
		return mx_fail(error, MX_ERROR_USAGE, "%s at column %zu of the filter '%.200s'",
			       evaluation.problem, evaluation.fault + 1, condition->text);
	return value;
}

static bool test(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		 GError **error)
{
	return mx_filter_value(condition, thread, sample, error);
}

static void clear(MxCondition *condition)
{
	mx_syntax_free(((Filter *)condition)->syntax);
}

/* Takes @syntax. */
static MxCondition *finish(MxSyntax *syntax, const char *text, GError **error)
{
	if (syntax->error) {
		g_propagate_error(error, g_steal_pointer(&syntax->error));
		mx_syntax_free(syntax);
		return NULL;
	}
	Filter *self = mx_condition_new(sizeof(*self), text);

	self->syntax = syntax;
	self->condition.prepare = prepare;
	self->condition.test = test;
	self->condition.clear = clear;
	self->condition.by_thread = syntax->root->varies <= MX_VARIES_BY_THREAD;
	self->condition.reach = mx_syntax_reach(syntax);
	self->condition.depends_on_others = mx_syntax_depends_on_others(syntax);
	return &self->condition;
}

MxCondition *mx_filter_parse(const char *text, const char **fault, GError **error)
{
	return mx_filter_parse_with(NULL, text, fault, error);
}

MxCondition *mx_filter_parse_with(const GArray *definitions, const char *text, const char **fault,
				  GError **error)
{
	MxSyntax *syntax = mx_syntax_new();
	MxEvaluation evaluation = { 0 };

	syntax->definitions = definitions;
	if (strlen(text) > MX_MAX_FILTER_BYTES)
		mx_syntax_fail(syntax, MX_MAX_FILTER_BYTES, "a filter has at most %d bytes",
			       MX_MAX_FILTER_BYTES);
	else if (mx_syntax_parse(syntax, text) && syntax->root->varies == MX_VARIES_NEVER)
		mx_evaluate(syntax->root, &evaluation);
	if (evaluation.problem)
		mx_syntax_fail(syntax, evaluation.fault, "%s", evaluation.problem);
	*fault = text + syntax->fault;
	return finish(syntax, text, error);
}

static MxCondition *search(const char *subject, const char *names, const char *regex,
			   GError **error)
{
	MxSyntax *syntax = mx_syntax_new();

	syntax->root = mx_syntax_binary(
		syntax, 0, MX_OP_SOME_IN, mx_syntax_token(syntax, 0, subject),
		mx_syntax_names(syntax, 0, mx_syntax_token(syntax, 0, names), regex, false));
	return finish(syntax, regex, error);
}

MxCondition *mx_filter_search_stacks(const char *regex, GError **error)
{
	return search("STACK", "FNAME", regex, error);
}

MxCondition *mx_filter_search_threads(const char *regex, GError **error)
{
	return search("THRID", "TNAME", regex, error);
}
