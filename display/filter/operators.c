/* Joins the parts of a filter's tree, and checks that they fit. */
#include "display/filter/expression.h"

static bool is_token(const MxExpression *node, MxTokenKind kind)
{
	return node->op == MX_OP_TOKEN && node->token->kind == kind;
}

static const char *example_of(const MxToken *token)
{
	if (token->kind == MX_TOKEN_LABEL || token->kind == MX_TOKEN_LABELS)
		return "LABEL IN LNAME(\"GIL\")";
	return token->kind == MX_TOKEN_THREADS ? "THRID IN TNAME(\"main\")"
					       : "FNAME(\"main\") SOME IN STACK";
}

MxExpression *mx_syntax_require_number(MxSyntax *syntax, MxExpression *expression)
{
	if (!expression)
		return NULL;
	if (expression->op == MX_OP_LIST)
		return mx_syntax_fail(syntax, expression->offset, "a list belongs beside IN");
	if (expression->op != MX_OP_NAMES &&
	    (expression->op != MX_OP_TOKEN || is_token(expression, MX_TOKEN_NUMBER)))
		return expression;
	return mx_syntax_fail(syntax, expression->offset, "%s is not a number; use it as in %s",
			      expression->token->name, example_of(expression->token));
}

/* The height is bounded because evaluation recurses. */
static MxExpression *adopt(MxSyntax *syntax, MxExpression *parent, const MxExpression *child)
{
	if (!parent || !child)
		return NULL;
	parent->varies = MAX(parent->varies, child->varies);
	parent->height = MAX(parent->height, child->height + 1);
	if (parent->height > MX_MAX_FILTER_NESTING)
		return mx_syntax_fail(syntax, parent->offset, "operators nest more than %d deep",
				      MX_MAX_FILTER_NESTING);
	return parent;
}

static MxExpression *join(MxSyntax *syntax, size_t offset, MxOperator op,
			  MxExpression *const *operands, size_t count)
{
	MxExpression *node = mx_syntax_node(syntax, offset, op);

	for (size_t i = 0; node && i < count; i++) {
		node->operands[i] = operands[i];
		node = adopt(syntax, node, operands[i]);
	}
	return node;
}

static MxExpression *join_numbers(MxSyntax *syntax, size_t offset, MxOperator op,
				  MxExpression *const *operands, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!mx_syntax_require_number(syntax, operands[i]))
			return NULL;
	return join(syntax, offset, op, operands, count);
}

static MxExpression *add_number(MxSyntax *syntax, MxExpression *list, MxExpression *item)
{
	if (!adopt(syntax, list, mx_syntax_require_number(syntax, item)))
		return NULL;
	g_array_append_val(list->items, item);
	return list;
}

static MxExpression *as_list(MxSyntax *syntax, MxExpression *node)
{
	if (node->op == MX_OP_LIST)
		return node;

	MxExpression *list = mx_syntax_node(syntax, node->offset, MX_OP_LIST);

	list->items = g_array_new(FALSE, FALSE, sizeof(MxExpression *));
	return add_number(syntax, list, node);
}

MxExpression *mx_syntax_append(MxSyntax *syntax, MxExpression *list, MxExpression *item)
{
	if (list->op != MX_OP_NAMES)
		return add_number(syntax, as_list(syntax, list), item);
	if (item->op != MX_OP_NAMES || item->token->kind != list->token->kind)
		return mx_syntax_fail(syntax, item->offset, "expected another %s in this list",
				      list->token->name);
	g_array_append_vals(list->items, item->items->data, item->items->len);
	return list;
}

/* `Seconds > 2s` would compare with two billion. */
static bool check_units(MxSyntax *syntax, const MxExpression *token, const MxExpression *literal)
{
	return !literal->has_unit || !is_token(token, MX_TOKEN_NUMBER) || token->token->is_time ||
	       mx_syntax_fail(syntax, literal->offset,
			      "%s is not a time: leave out the unit, or use TSTAMP",
			      token->token->name);
}

static MxExpression *relate_numbers(MxSyntax *syntax, size_t offset, MxOperator op,
				    MxExpression *left, MxExpression *right)
{
	MxExpression *lists[] = { as_list(syntax, left), as_list(syntax, right) };

	for (guint i = 0; lists[1] && i < lists[1]->items->len; i++)
		if (!check_units(syntax, left, g_array_index(lists[1]->items, MxExpression *, i)))
			return NULL;
	return join(syntax, offset, op, lists, 2);
}

static MxExpression *relate_names(MxSyntax *syntax, size_t offset, MxOperator op,
				  const MxExpression *left, const MxExpression *right)
{
	const MxExpression *names = left->op == MX_OP_NAMES ? left : right;
	const MxExpression *subject = names == left ? right : left;
	bool of_threads = names->token->kind == MX_TOKEN_THREADS;
	bool of_labels = names->token->kind == MX_TOKEN_LABELS;
	bool of_functions = !of_threads && !of_labels;
	MxRelation relation = MX_RELATION_ANY;

	if (of_threads && !(is_token(subject, MX_TOKEN_NUMBER) && subject->token->is_thread))
		return mx_syntax_fail(syntax, subject->offset,
				      "expected THRID or JTHREAD beside %s", names->token->name);
	if (of_labels && !is_token(subject, MX_TOKEN_LABEL))
		return mx_syntax_fail(syntax, subject->offset, "expected LABEL beside LNAME");
	if (of_functions && !is_token(subject, MX_TOKEN_LEAF) && !is_token(subject, MX_TOKEN_STACK))
		return mx_syntax_fail(syntax, subject->offset,
				      "expected LEAF or a stack beside FNAME");
	if (op == MX_OP_IN && names == left)
		relation = MX_RELATION_ALL;
	else if (op == MX_OP_IN)
		relation = MX_RELATION_ONLY;
	else if (op == MX_OP_ORDERED_IN)
		relation = MX_RELATION_SEQUENCE;
	if (!of_functions && relation == MX_RELATION_ALL)
		return mx_syntax_fail(syntax, offset, "write this as %s IN %s(...)",
				      subject->token->name, names->token->name);
	if (relation == MX_RELATION_SEQUENCE &&
	    (!of_functions || names != left || names->items->len > MX_MAX_ORDERED_PATTERNS))
		return mx_syntax_fail(
			syntax, offset,
			"expected up to %d FNAMEs before ORDERED IN and a stack after it",
			MX_MAX_ORDERED_PATTERNS);

	MxExpression *node = mx_syntax_node(syntax, offset, MX_OP_NAME_TEST);

	node->varies = subject->varies;
	node->test = syntax->tests->len;
	g_array_append_vals(syntax->tests,
			    &(MxNameTest){ subject->token, relation, g_array_copy(names->items) },
			    1);
	return node;
}

MxExpression *mx_syntax_unary(MxSyntax *syntax, size_t offset, MxOperator op, MxExpression *operand)
{
	return join_numbers(syntax, offset, op, &operand, 1);
}

MxExpression *mx_syntax_binary(MxSyntax *syntax, size_t offset, MxOperator op, MxExpression *left,
			       MxExpression *right)
{
	if (!left || !right)
		return NULL;

	bool has_names = left->op == MX_OP_NAMES || right->op == MX_OP_NAMES;
	bool has_stack = is_token(left, MX_TOKEN_STACK) || is_token(right, MX_TOKEN_STACK);

	if (op == MX_OP_IN || op == MX_OP_SOME_IN || op == MX_OP_ORDERED_IN)
		return has_names ? relate_names(syntax, offset, op, left, right)
				 : relate_numbers(syntax, offset, op, left, right);
	if (has_names && !has_stack && (op == MX_OP_EQUAL || op == MX_OP_UNEQUAL)) {
		MxExpression *test = relate_names(syntax, offset, MX_OP_SOME_IN, left, right);

		return op == MX_OP_EQUAL ? test : mx_syntax_unary(syntax, offset, MX_OP_NOT, test);
	}
	if (op >= MX_OP_EQUAL && op <= MX_OP_AT_LEAST &&
	    !(check_units(syntax, left, right) && check_units(syntax, right, left)))
		return NULL;
	if ((op == MX_OP_DIVIDE || op == MX_OP_REMAINDER) && right->op == MX_OP_NUMBER &&
	    !right->number)
		return mx_syntax_fail(syntax, offset, "division by zero");
	return join_numbers(syntax, offset, op, (MxExpression *[]){ left, right }, 2);
}

MxExpression *mx_syntax_choose(MxSyntax *syntax, size_t offset, MxExpression *condition,
			       MxExpression *yes, MxExpression *no)
{
	return join_numbers(syntax, offset, MX_OP_CHOOSE, (MxExpression *[]){ condition, yes, no },
			    3);
}
