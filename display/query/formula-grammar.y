/* The grammar of formulas. The value of an expression is the index of its first step. */
%require "3.6"
%define api.pure full
%define api.prefix {mx_formula_yy}
%define api.token.prefix {FORMULA_}
%define api.value.type {unsigned}
%define parse.error detailed
%param {MxFormulaSyntax *syntax}

%code requires {
#include "display/query/formula-syntax.h"
}

%code {
#define YYMAXDEPTH MX_MAX_FORMULA_STEPS
#define ADD(kind) mx_formula_add_operator(syntax, MX_STEP_##kind)
}

%token END 0 "end of formula"
%token OPERAND "metric or number" TOTAL "total"

%left '+' '-'
%left '*' '/'
%precedence UNARY

%%

expression:
  OPERAND
| '(' expression ')'			{ $$ = $2; }
| TOTAL '(' expression ')'		{ mx_formula_take_total(syntax, $$ = $3); }
| '-' expression %prec UNARY		{ $$ = $2; ADD(NEGATE); }
| expression '+' expression		{ $$ = $1; ADD(ADD); }
| expression '-' expression		{ $$ = $1; ADD(SUBTRACT); }
| expression '*' expression		{ $$ = $1; ADD(MULTIPLY); }
| expression '/' expression		{ $$ = $1; ADD(DIVIDE); }
