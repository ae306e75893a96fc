/* What the grammar of formulas reads with and builds with. */
#pragma once

#include "display/query/formula.h"

typedef struct {
	const MxVocabulary *vocabulary;
	MxFormula *formula;
	const char *word; /* the latest, which is where a fault is */
	const char *rest;
	GError *error;
} MxFormulaSyntax;

/** The next token. An operand has been added by then, and *@start is its first step. */
int mx_formula_yylex(unsigned *start, MxFormulaSyntax *syntax);

void mx_formula_yyerror(MxFormulaSyntax *syntax, const char *message);

void mx_formula_add_operator(MxFormulaSyntax *syntax, MxStepKind kind);

/** Makes the steps from @start on refer to the total. */
void mx_formula_take_total(MxFormulaSyntax *syntax, unsigned start);
