#include "display/filter/expression.h"

#define OVERFLOW "the result does not fit in 64 bits"

static int64_t fail(const MxExpression *node, MxEvaluation *evaluation, const char *problem)
{
	if (!evaluation->problem) {
		evaluation->problem = problem;
		evaluation->fault = node->offset;
	}
	return 0;
}

static int64_t divide(const MxExpression *node, MxEvaluation *evaluation, int64_t a, int64_t b)
{
	if (!b)
		return fail(node, evaluation, "division by zero");
	if (node->op == MX_OP_REMAINDER)
		return b == -1 ? 0 : a % b;
	return a == INT64_MIN && b == -1 ? fail(node, evaluation, OVERFLOW) : a / b;
}

static int64_t shift(const MxExpression *node, MxEvaluation *evaluation, int64_t a, int64_t b)
{
	int64_t result;

	if (b < 0 || b > 63)
		return fail(node, evaluation, "a shift must be by 0 to 63 bits");
	if (node->op == MX_OP_SHIFT_RIGHT)
		return a >> b;
	return __builtin_mul_overflow(a, UINT64_C(1) << b, &result)
		       ? fail(node, evaluation, OVERFLOW)
		       : result;
}

static int64_t compute(const MxExpression *node, MxEvaluation *evaluation, int64_t a, int64_t b)
{
	int64_t result;
	bool overflows;

	switch (node->op) {
	case MX_OP_EQUAL:
		return a == b;
	case MX_OP_UNEQUAL:
		return a != b;
	case MX_OP_LESS:
		return a < b;
	case MX_OP_AT_MOST:
		return a <= b;
	case MX_OP_GREATER:
		return a > b;
	case MX_OP_AT_LEAST:
		return a >= b;
	case MX_OP_BIT_AND:
		return a & b;
	case MX_OP_BIT_OR:
		return a | b;
	case MX_OP_BIT_XOR:
		return a ^ b;
	case MX_OP_SHIFT_LEFT:
	case MX_OP_SHIFT_RIGHT:
		return shift(node, evaluation, a, b);
	case MX_OP_ADD:
		overflows = __builtin_add_overflow(a, b, &result);
		break;
	case MX_OP_SUBTRACT:
		overflows = __builtin_sub_overflow(a, b, &result);
		break;
	case MX_OP_MULTIPLY:
		overflows = __builtin_mul_overflow(a, b, &result);
		break;
	default:
		return divide(node, evaluation, a, b);
	}
	return overflows ? fail(node, evaluation, OVERFLOW) : result;
}

/* Leaves the value of each item in its @number, so that nested lists are evaluated once. */
static const GArray *evaluate_items(const MxExpression *list, MxEvaluation *evaluation)
{
	for (guint i = 0; i < list->items->len; i++) {
		MxExpression *item = g_array_index(list->items, MxExpression *, i);

		if (item->op != MX_OP_NUMBER)
			item->number = mx_evaluate(item, evaluation);
	}
	return list->items;
}

static int64_t item_value(const GArray *items, guint index)
{
	return g_array_index(items, MxExpression *, index)->number;
}

static guint count_members(const GArray *part, const GArray *whole)
{
	guint count = 0;

	for (guint i = 0; i < part->len; i++) {
		guint j = 0;

		while (j < whole->len && item_value(part, i) != item_value(whole, j))
			j++;
		count += j < whole->len;
	}
	return count;
}

static bool has_run(const GArray *part, const GArray *whole)
{
	for (guint start = 0; start + part->len <= whole->len; start++) {
		guint i = 0;

		while (i < part->len && item_value(part, i) == item_value(whole, start + i))
			i++;
		if (i == part->len)
			return true;
	}
	return false;
}

static bool relate(const MxExpression *node, MxEvaluation *evaluation)
{
	const GArray *part = evaluate_items(node->operands[0], evaluation);
	const GArray *whole = evaluate_items(node->operands[1], evaluation);

	if (node->op == MX_OP_ORDERED_IN)
		return has_run(part, whole);
	return count_members(part, whole) >= (node->op == MX_OP_IN ? part->len : 1);
}

static int64_t evaluate_anew(const MxExpression *node, MxEvaluation *evaluation)
{
	MxExpression *const *operands = node->operands;

	switch (node->op) {
	case MX_OP_TOKEN:
	case MX_OP_NAME_TEST:
		return evaluation->read(evaluation, node);
	case MX_OP_IN:
	case MX_OP_SOME_IN:
	case MX_OP_ORDERED_IN:
		return relate(node, evaluation);
	default:
		break;
	}
	int64_t first = mx_evaluate(operands[0], evaluation);

	switch (node->op) {
	case MX_OP_NOT:
		return !first;
	case MX_OP_COMPLEMENT:
		return ~first;
	case MX_OP_AND:
		return first && mx_evaluate(operands[1], evaluation);
	case MX_OP_OR:
		return first || mx_evaluate(operands[1], evaluation);
	case MX_OP_CHOOSE:
		return mx_evaluate(operands[first ? 1 : 2], evaluation);
	default:
		return compute(node, evaluation, first, mx_evaluate(operands[1], evaluation));
	}
}

int64_t mx_evaluate(MxExpression *expression, MxEvaluation *evaluation)
{
	if (expression->op == MX_OP_NUMBER)
		return expression->number;
	if (expression->varies > MX_VARIES_BY_THREAD)
		return evaluate_anew(expression, evaluation);
	if (!expression->cached_for || expression->cached_for != evaluation->thread) {
		expression->number = evaluate_anew(expression, evaluation);
		expression->cached_for = evaluation->problem ? NULL : evaluation->thread;
	}
	return expression->number;
}

bool mx_evaluate_possible(MxExpression *expression, bool truth, MxEvaluation *evaluation)
{
	MxExpression *const *operands = expression->operands;

	if (expression->varies != MX_VARIES_BY_SAMPLE)
		return (mx_evaluate(expression, evaluation) != 0) == truth;
	if (expression->op == MX_OP_NOT)
		return mx_evaluate_possible(operands[0], !truth, evaluation);
	if (expression->op != MX_OP_AND && expression->op != MX_OP_OR)
		return true;

	bool needs_both = (expression->op == MX_OP_AND) == truth;

	if (mx_evaluate_possible(operands[0], truth, evaluation) != needs_both)
		return !needs_both;
	return mx_evaluate_possible(operands[1], truth, evaluation);
}
