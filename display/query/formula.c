#include "display/query/formula.h"

#include <math.h>

#include "common/base/units.h"

static MxStep *step_at(const MxFormula *formula, guint index)
{
	return &g_array_index(formula->steps, MxStep, index);
}

static void bind_step(MxStep *step, const MxProfile *profile)
{
	step->event = MX_MAX_EVENTS;
	for (guint i = 0; i < profile->events->len; i++) {
		const MxEventType *event = profile->events->pdata[i];

		if (!g_ascii_strcasecmp(event->name, step->event_name)) {
			step->event = i;
			step->number = mx_event_is_time(event) ? MX_SECOND : 1;
		}
	}
}

void mx_formula_bind(MxFormula *formula, const MxProfile *profile)
{
	for (guint i = 0; i < formula->steps->len; i++)
		if (step_at(formula, i)->kind == MX_STEP_METRIC)
			bind_step(step_at(formula, i), profile);
}

MxFormula *mx_formula_copy(const MxFormula *formula, const MxProfile *profile)
{
	MxFormula *copy = g_memdup2(formula, sizeof(*formula));

	copy->strings = g_string_chunk_new(256);
	copy->name = g_string_chunk_insert(copy->strings, formula->name);
	copy->text = g_string_chunk_insert(copy->strings, formula->text);
	copy->steps = g_array_copy(formula->steps);
	for (guint i = 0; i < copy->steps->len; i++)
		if (step_at(copy, i)->event_name)
			step_at(copy, i)->event_name =
				g_string_chunk_insert(copy->strings, step_at(copy, i)->event_name);
	mx_formula_bind(copy, profile);
	return copy;
}

const char *mx_formula_missing_event(const MxFormula *formula)
{
	for (guint i = 0; i < formula->steps->len; i++)
		if (step_at(formula, i)->event == MX_MAX_EVENTS)
			return step_at(formula, i)->event_name;
	return NULL;
}

unsigned mx_formula_main_event(const MxFormula *formula)
{
	for (guint i = 0; i < formula->steps->len; i++)
		if (step_at(formula, i)->kind == MX_STEP_METRIC)
			return step_at(formula, i)->event % MX_MAX_EVENTS;
	return 0;
}

bool mx_formula_uses(const MxFormula *formula, MxOperandSource source)
{
	for (guint i = 0; i < formula->steps->len; i++)
		if (step_at(formula, i)->kind == MX_STEP_METRIC &&
		    step_at(formula, i)->source == source)
			return true;
	return false;
}

static double operand(const MxStep *step, const int64_t *const *sources)
{
	if (step->kind == MX_STEP_NUMBER)
		return step->number;
	if (step->event == MX_MAX_EVENTS)
		return NAN;
	return (double)sources[step->source][step->event] / step->number;
}

static double combine(MxStepKind kind, double left, double right)
{
	double result = kind == MX_STEP_ADD        ? left + right
			: kind == MX_STEP_SUBTRACT ? left - right
			: kind == MX_STEP_MULTIPLY ? left * right
						   : left / right;

	/* An infinity could turn back into a number. */
	return isfinite(result) ? result : NAN;
}

double mx_formula_evaluate(const MxFormula *formula,
			   const int64_t *const sources[MX_OPERAND_SOURCES])
{
	double waiting[MX_MAX_FORMULA_STEPS], value = NAN;
	size_t depth = 0;

	for (guint i = 0; i < formula->steps->len; i++) {
		const MxStep *step = step_at(formula, i);

		if (step->kind == MX_STEP_NUMBER || step->kind == MX_STEP_METRIC) {
			waiting[depth++] = value;
			value = operand(step, sources);
		} else if (step->kind == MX_STEP_NEGATE) {
			value = -value;
		} else {
			g_assert(depth > 0);
			value = combine(step->kind, waiting[--depth], value);
		}
	}
	return value;
}

MxFormula *mx_formulas_find(const GPtrArray *formulas, const char *name)
{
	for (guint i = 0; i < formulas->len; i++)
		if (!g_ascii_strcasecmp(((MxFormula *)formulas->pdata[i])->name, name))
			return formulas->pdata[i];
	return NULL;
}

void mx_formula_free(MxFormula *formula)
{
	if (!formula)
		return;
	g_array_unref(formula->steps);
	g_string_chunk_free(formula->strings);
	g_free(formula);
}
