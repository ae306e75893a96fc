/* A metric that the user computes from others, such as `100 * e.totalcpu / i.totalcpu`. */
#pragma once

#include "display/model/profile.h"

#define MX_MAX_FORMULA_STEPS 1000 /* with those of the formulas that it uses */

typedef enum {
	MX_STEP_NUMBER,
	MX_STEP_METRIC,
	MX_STEP_NEGATE,
	MX_STEP_ADD,
	MX_STEP_SUBTRACT,
	MX_STEP_MULTIPLY,
	MX_STEP_DIVIDE,
} MxStepKind;

/** Which weights an operand is taken from. */
typedef enum {
	MX_OPERAND_OWN, /* those of the flavour that the formula is used with */
	MX_OPERAND_EXCLUSIVE,
	MX_OPERAND_INCLUSIVE,
	MX_OPERAND_TOTAL,
	MX_OPERAND_SOURCES,
} MxOperandSource;

typedef struct {
	MxStepKind kind;
	double number; /* of a metric: the weight that counts as 1 */
	MxOperandSource source;
	const char *event_name;
	unsigned event; /* MX_MAX_EVENTS if the profile lacks it */
} MxStep;

typedef struct {
	const char *name;
	const char *text;
	GArray *steps; /* MxStep, in postfix order */
	GStringChunk *strings;
	bool is_ratio; /* it came with the events, not from the user */
} MxFormula;

/** What the names in a formula may mean. */
typedef struct {
	const MxProfile *profile;
	const GPtrArray *formulas; /* MxFormula; one that is used is copied as it is now */
	bool any_event;            /* an unknown name is an event that this profile lacks */
} MxVocabulary;

/** On failure, *@fault points into @text. */
MxFormula *mx_formula_parse(const MxVocabulary *vocabulary, const char *name, const char *text,
			    const char **fault, GError **error);

/** A copy that is bound to @profile. */
MxFormula *mx_formula_copy(const MxFormula *formula, const MxProfile *profile);

/** Looks up its events in @profile. */
void mx_formula_bind(MxFormula *formula, const MxProfile *profile);

/** The name of an event that it needs and the profile lacks, or NULL. */
const char *mx_formula_missing_event(const MxFormula *formula);

/** Its first event, or 0. */
unsigned mx_formula_main_event(const MxFormula *formula);

bool mx_formula_uses(const MxFormula *formula, MxOperandSource source);

/** Each of @sources has a weight for each event. Times count in seconds. NAN is no value. */
double mx_formula_evaluate(const MxFormula *formula,
			   const int64_t *const sources[MX_OPERAND_SOURCES]);

/** The one of @formulas that is called @name in any letter case, or NULL. */
MxFormula *mx_formulas_find(const GPtrArray *formulas, const char *name);

void mx_formula_free(MxFormula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxFormula, mx_formula_free)
