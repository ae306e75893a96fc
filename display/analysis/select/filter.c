#include "display/analysis/select/filter.h"

#include <string.h>

#include "common/base/units.h"
#include "display/analysis/select/names.h"
#include "display/analysis/select/tokens.h"
#include "display/filter/expression.h"
#include "display/query/condition.h"

/* Far past the end of any experiment, and so far from overflowing. */
#define MAX_SECONDS (INT64_MAX / MX_SECOND / 2)

static const MxReach always = { 0, INT64_MAX };

/* The times at which a token that is the time divided by @unit is from @low to @high. */
static MxReach scale(int64_t low, int64_t high, int64_t unit)
{
	if (unit == 1)
		return (MxReach){ low, high };
	return (MxReach){ CLAMP(low, 0, MAX_SECONDS) * unit,
			  high >= MAX_SECONDS ? INT64_MAX : (MAX(high, -1) + 1) * unit - 1 };
}

static MxReach reach_of_comparison(const MxExpression *node)
{
	bool mirrored = node->operands[0]->varies == MX_VARIES_NEVER;
	MxExpression *variable = node->operands[mirrored], *constant = node->operands[!mirrored];
	int64_t unit =
		variable->op == MX_OP_TOKEN ? mx_sample_token(variable->token)->time_unit : 0;
	MxEvaluation evaluation = { 0 };

	if (!unit || constant->varies != MX_VARIES_NEVER)
		return always;

	int64_t value = mx_evaluate(constant, &evaluation);
	bool strict = node->op == MX_OP_LESS || node->op == MX_OP_GREATER;

	if (evaluation.problem || value == INT64_MIN || value == INT64_MAX)
		return always;
	if (node->op == MX_OP_EQUAL)
		return scale(value, value, unit);
	if ((node->op == MX_OP_LESS || node->op == MX_OP_AT_MOST) != mirrored)
		return scale(0, value - strict, unit);
	return scale(value + strict, INT64_MAX, unit);
}

static MxReach reach_of(const MxExpression *node)
{
	if (node->op >= MX_OP_EQUAL && node->op <= MX_OP_AT_LEAST && node->op != MX_OP_UNEQUAL)
		return reach_of_comparison(node);
	if (node->op != MX_OP_AND && node->op != MX_OP_OR)
		return always;

	MxReach a = reach_of(node->operands[0]), b = reach_of(node->operands[1]);

	return node->op == MX_OP_AND ? (MxReach){ MAX(a.first, b.first), MIN(a.last, b.last) }
				     : (MxReach){ MIN(a.first, b.first), MAX(a.last, b.last) };
}

static bool may_fail(const MxExpression *node)
{
	MxEvaluation evaluation = { 0 };

	if (node->op < MX_OP_SHIFT_LEFT)
		return false;
	if (node->varies != MX_VARIES_NEVER)
		return true;
	mx_evaluate((MxExpression *)node, &evaluation);
	return evaluation.problem;
}

/* The times outside which the filter is false, as far as its form tells. */
static MxReach syntax_reach(const MxSyntax *syntax)
{
	/* An error in any sample must be reported, even in one that would not be selected. */
	for (guint i = 0; i < syntax->nodes->len; i++)
		if (may_fail(syntax->nodes->pdata[i]))
			return always;
	return reach_of(syntax->root);
}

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
	self->condition.reach = syntax_reach(syntax);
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
