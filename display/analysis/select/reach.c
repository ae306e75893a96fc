#include "display/analysis/select/reach.h"

#include "common/base/units.h"
#include "display/analysis/select/tokens.h"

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

MxReach mx_syntax_reach(const MxSyntax *syntax)
{
	/* An error in any sample must be reported, even in one that would not be selected. */
	for (guint i = 0; i < syntax->nodes->len; i++)
		if (may_fail(syntax->nodes->pdata[i]))
			return always;
	return reach_of(syntax->root);
}
