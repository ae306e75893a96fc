/* The tree of a filter: how the parser builds it, and how it is evaluated. */
#pragma once

#include "display/filter/pattern.h"
#include "display/filter/token.h"

#define MX_MAX_FILTER_BYTES 65536
#define MX_MAX_FILTER_NESTING 1000
#define MX_MAX_FILTER_PATTERNS 256 /* FNAMEs and the like */
#define MX_MAX_ORDERED_PATTERNS 63 /* in one list before ORDERED IN */

/** A name for an expression, such as an index object. */
typedef struct {
	char *name;
	char *text;
} MxDefinition;

/** The one of @definitions (MxDefinition) that has @name in any letter case, or NULL. */
const MxDefinition *mx_definition_find(const GArray *definitions, const char *name);

typedef enum {
	MX_RELATION_ANY,      /* some frame matches */
	MX_RELATION_ONLY,     /* every frame matches */
	MX_RELATION_ALL,      /* every function that matches is there */
	MX_RELATION_SEQUENCE, /* neighbouring frames match the patterns in turn */
} MxRelation;

typedef struct {
	const MxToken *token; /* FNAME, TNAME or the like */
	MxPattern *pattern;
} MxNamePattern;

/** A test of a sample's leaf, stack, label or thread against patterns. */
typedef struct {
	const MxToken *subject;
	MxRelation relation;
	GArray *names; /* MxNamePattern */
} MxNameTest;

typedef enum {
	MX_OP_NUMBER,
	MX_OP_TOKEN,
	MX_OP_NAME_TEST,
	MX_OP_NAMES, /* FNAMEs or the like; only beside IN */
	MX_OP_LIST,  /* of numbers; likewise */

	MX_OP_NOT,
	MX_OP_COMPLEMENT,
	MX_OP_AND,
	MX_OP_OR,
	MX_OP_CHOOSE,
	MX_OP_IN,
	MX_OP_SOME_IN,
	MX_OP_ORDERED_IN,

	MX_OP_EQUAL,
	MX_OP_UNEQUAL,
	MX_OP_LESS,
	MX_OP_AT_MOST,
	MX_OP_GREATER,
	MX_OP_AT_LEAST,

	MX_OP_BIT_AND,
	MX_OP_BIT_OR,
	MX_OP_BIT_XOR,
	MX_OP_SHIFT_LEFT,
	MX_OP_SHIFT_RIGHT,
	MX_OP_ADD,
	MX_OP_SUBTRACT,
	MX_OP_MULTIPLY,
	MX_OP_DIVIDE,
	MX_OP_REMAINDER,
} MxOperator;

/** What a value depends on. Each includes those before it. */
typedef enum {
	MX_VARIES_NEVER,
	MX_VARIES_BY_THREAD,
	MX_VARIES_BY_TIME,
	MX_VARIES_BY_SAMPLE,
} MxVariation;

typedef struct MxExpression MxExpression;

struct MxExpression {
	MxOperator op;
	size_t offset; /* in the filter's text */
	unsigned height;
	MxVariation varies;

	MxExpression *operands[3];
	int64_t number; /* a literal, or the value for @cached_for */
	bool has_unit;
	const MxToken *token;
	guint test;    /* an index into the syntax's */
	GArray *items; /* MxNamePattern, or for a list MxExpression * */
	const void *cached_for;
};

/** Owns the parts of a tree. Building fails by returning NULL with the first error kept here. */
typedef struct {
	GPtrArray *nodes;
	GPtrArray *patterns;
	GArray *tests; /* MxNameTest */
	MxTokenFunc find_token;
	MxExpression *root;

	const GArray *definitions; /* MxDefinition, or NULL */
	size_t expanded;           /* bytes of them */
	size_t scanned;            /* bytes */
	unsigned open_parentheses;
	GError *error;
	size_t fault;
} MxSyntax;

MxSyntax *mx_syntax_new(MxTokenFunc find_token);
void mx_syntax_free(MxSyntax *syntax);

/** Fills @syntax from @text. */
bool mx_syntax_parse(MxSyntax *syntax, const char *text);

MxExpression *mx_syntax_fail(MxSyntax *syntax, size_t offset, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* An @offset is that of the literal, name or operator. A NULL operand gives NULL. */

MxExpression *mx_syntax_node(MxSyntax *syntax, size_t offset, MxOperator op);
MxExpression *mx_syntax_literal(MxSyntax *syntax, size_t offset, const char *text);
MxExpression *mx_syntax_token(MxSyntax *syntax, size_t offset, const char *name);

/** `token("regex")`, where @offset is that of the regular expression. */
MxExpression *mx_syntax_names(MxSyntax *syntax, size_t offset, const MxExpression *token,
			      const char *regex, bool whole);

/** `list, item`, where @list may still be its first item. */
MxExpression *mx_syntax_append(MxSyntax *syntax, MxExpression *list, MxExpression *item);

MxExpression *mx_syntax_unary(MxSyntax *syntax, size_t offset, MxOperator op,
			      MxExpression *operand);
MxExpression *mx_syntax_binary(MxSyntax *syntax, size_t offset, MxOperator op, MxExpression *left,
			       MxExpression *right);
MxExpression *mx_syntax_choose(MxSyntax *syntax, size_t offset, MxExpression *condition,
			       MxExpression *yes, MxExpression *no);

/** Returns @expression if it is a number, and not a list, a stack or names. */
MxExpression *mx_syntax_require_number(MxSyntax *syntax, MxExpression *expression);

typedef struct MxEvaluation MxEvaluation;

/** For a constant, a zeroed one will do. */
struct MxEvaluation {
	/** The value of a token or a name test in the sample at hand. */
	int64_t (*read)(const MxEvaluation *self, const MxExpression *node);
	const void *thread;  /* of that sample: what varies only by thread is kept for it */
	const char *problem; /* the first, after which the value means nothing */
	size_t fault;
};

int64_t mx_evaluate(MxExpression *expression, MxEvaluation *evaluation);

/** Whether @expression can be as true as @truth in some sample at the thread and time given. */
bool mx_evaluate_possible(MxExpression *expression, bool truth, MxEvaluation *evaluation);
