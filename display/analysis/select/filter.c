#include "display/analysis/select/filter.h"

#include <string.h>

#include "display/analysis/select/names.h"
#include "display/analysis/select/reach.h"
#include "display/analysis/select/tokens.h"

typedef struct {
	MxCondition condition;
	MxSyntax *syntax;
	GPtrArray *matchers; /* MxNameMatcher, for each test of @syntax */
	const MxAnalysis *analysis;
} Filter;

typedef struct {
	MxEvaluation evaluation;
	const Filter *filter;
	const MxSample *sample;
} SampleEvaluation;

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
		const MxSampleToken *token =
			mx_sample_token(((MxExpression *)self->syntax->nodes->pdata[i])->token);

		if (token && token->prepare && !token->prepare(analysis, error))
			return false;
	}
	for (guint i = 0; i < self->matchers->len; i++) {
		if (!mx_name_matcher_prepare(self->matchers->pdata[i], analysis, error))
			return false;
		if (mx_name_matcher_splits_thread(self->matchers->pdata[i]))
			vary_by_time(self);
	}
	return true;
}

static int64_t read_leaf(const MxEvaluation *evaluation, const MxExpression *node)
{
	const SampleEvaluation *self = (const SampleEvaluation *)evaluation;

	if (node->op == MX_OP_NAME_TEST)
		return mx_name_matcher_holds(self->filter->matchers->pdata[node->test],
					     evaluation->thread, self->sample);
	return mx_sample_token(node->token)
		->value(self->filter->analysis, evaluation->thread, self->sample);
}

int64_t mx_filter_value(MxCondition *condition, const MxThread *thread, const MxSample *sample,
			GError **error)
{
	const Filter *self = (Filter *)condition;
	SampleEvaluation at = { { .read = read_leaf, .thread = thread }, self, sample };
	MxEvaluation *evaluation = &at.evaluation;
	int64_t value = sample->stack == MX_STACK_EMPTY
				? mx_evaluate_possible(self->syntax->root, true, evaluation)
				: mx_evaluate(self->syntax->root, evaluation);

	if (evaluation->problem)
		return mx_fail(error, MX_ERROR_USAGE, "%s at column %zu of the filter '%.200s'",
			       evaluation->problem, evaluation->fault + 1, condition->text);
	return value;
}

static bool test(MxCondition *condition, const MxThread *thread, const MxSample *sample,
		 GError **error)
{
	return mx_filter_value(condition, thread, sample, error);
}

static void clear(MxCondition *condition)
{
	g_ptr_array_unref(((Filter *)condition)->matchers);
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
	self->matchers = g_ptr_array_new_with_free_func((GDestroyNotify)mx_name_matcher_free);
	for (guint i = 0; i < syntax->tests->len; i++)
		g_ptr_array_add(self->matchers,
				mx_name_matcher_new(&g_array_index(syntax->tests, MxNameTest, i)));
	self->condition.prepare = prepare;
	self->condition.test = test;
	self->condition.clear = clear;
	self->condition.by_thread = syntax->root->varies <= MX_VARIES_BY_THREAD;
	self->condition.reach = mx_syntax_reach(syntax);
	return &self->condition;
}

MxCondition *mx_filter_parse(const GArray *definitions, const char *text, const char **fault,
			     GError **error)
{
	MxSyntax *syntax = mx_syntax_new(mx_token_find);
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
	MxSyntax *syntax = mx_syntax_new(mx_token_find);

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
