/* The grammar of filters. A location is an offset in the text. */
%require "3.6"
%define api.pure full
%define api.prefix {mx_filter_yy}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {size_t}
%define parse.error detailed
%locations
%param {void *scanner}
%parse-param {MxSyntax *syntax}

%code requires {
#include "display/filter/expression.h"
}

%code provides {
#define YY_DECL int mx_filter_yylex(MX_FILTER_YYSTYPE *yylval_param, size_t *yylloc_param, void *yyscanner)
YY_DECL;
}

%code {
#define YYLLOC_DEFAULT(result, parts, count) ((result) = YYRHSLOC(parts, (count) ? 1 : 0))
/* The builder has kept the reason if it gives no node. */
#define BUILD(result, node) do { if (!((result) = (node))) YYABORT; } while (0)
#define BINARY(result, where, op, left, right) \
	BUILD(result, mx_syntax_binary(syntax, where, MX_OP_##op, left, right))
#define ZERO(where) mx_syntax_node(syntax, where, MX_OP_NUMBER)

static void yyerror(const size_t *where, G_GNUC_UNUSED void *scanner, MxSyntax *syntax,
		    const char *message)
{
	if (g_str_equal(message, "memory exhausted"))
		mx_syntax_fail(syntax, *where, "operators nest more than %d deep", MX_MAX_FILTER_NESTING);
	else
		mx_syntax_fail(syntax, *where, "%s", message);
}
}

%initial-action { @$ = 0; }

%token END 0 "end of filter"
%token <MxExpression *> NUMBER "number" NAME "token"
%token <char *> STRING "quoted text"
%token AND "&&" OR "||" EQUAL "==" UNEQUAL "!=" AT_MOST "<=" AT_LEAST ">=" LEFT "<<" RIGHT ">>"
%token IN "IN" SOME "SOME" ORDERED "ORDERED"
%type <MxExpression *> expression list
%destructor { g_free($$); } STRING

%right '?' ':'
%left "||"
%left "&&"
%left '|'
%left '^'
%left '&'
%left "==" "!=" "IN" "SOME" "ORDERED"
%left '<' '>' "<=" ">="
%left "<<" ">>"
%left '+' '-'
%left '*' '/' '%'
%precedence UNARY

%%

filter: expression END { BUILD(syntax->root, mx_syntax_require_number(syntax, $1)); YYACCEPT; }

list:
  expression
| list ',' expression			{ BUILD($$, mx_syntax_append(syntax, $1, $3)); }

expression:
  NUMBER
| NAME
| NAME '(' STRING ')'			{
		g_autofree char *regex = $3;

		BUILD($$, mx_syntax_names(syntax, @3, $1, regex, true));
	}
| '(' list ')'				{ $$ = $2; }
| '!' expression %prec UNARY		{ BUILD($$, mx_syntax_unary(syntax, @1, MX_OP_NOT, $2)); }
| '~' expression %prec UNARY		{ BUILD($$, mx_syntax_unary(syntax, @1, MX_OP_COMPLEMENT, $2)); }
| '-' expression %prec UNARY		{ BINARY($$, @1, SUBTRACT, ZERO(@1), $2); }
| '+' expression %prec UNARY		{ BINARY($$, @1, ADD, ZERO(@1), $2); }
| expression '*' expression		{ BINARY($$, @2, MULTIPLY, $1, $3); }
| expression '/' expression		{ BINARY($$, @2, DIVIDE, $1, $3); }
| expression '%' expression		{ BINARY($$, @2, REMAINDER, $1, $3); }
| expression '+' expression		{ BINARY($$, @2, ADD, $1, $3); }
| expression '-' expression		{ BINARY($$, @2, SUBTRACT, $1, $3); }
| expression "<<" expression		{ BINARY($$, @2, SHIFT_LEFT, $1, $3); }
| expression ">>" expression		{ BINARY($$, @2, SHIFT_RIGHT, $1, $3); }
| expression '<' expression		{ BINARY($$, @2, LESS, $1, $3); }
| expression '>' expression		{ BINARY($$, @2, GREATER, $1, $3); }
| expression "<=" expression		{ BINARY($$, @2, AT_MOST, $1, $3); }
| expression ">=" expression		{ BINARY($$, @2, AT_LEAST, $1, $3); }
| expression "==" expression		{ BINARY($$, @2, EQUAL, $1, $3); }
| expression "!=" expression		{ BINARY($$, @2, UNEQUAL, $1, $3); }
| expression "IN" expression		{ BINARY($$, @2, IN, $1, $3); }
| expression "SOME" "IN" expression	{ BINARY($$, @2, SOME_IN, $1, $4); }
| expression "ORDERED" "IN" expression	{ BINARY($$, @2, ORDERED_IN, $1, $4); }
| expression '&' expression		{ BINARY($$, @2, BIT_AND, $1, $3); }
| expression '^' expression		{ BINARY($$, @2, BIT_XOR, $1, $3); }
| expression '|' expression		{ BINARY($$, @2, BIT_OR, $1, $3); }
| expression "&&" expression		{ BINARY($$, @2, AND, $1, $3); }
| expression "||" expression		{ BINARY($$, @2, OR, $1, $3); }
| expression '?' expression ':' expression { BUILD($$, mx_syntax_choose(syntax, @2, $1, $3, $5)); }
