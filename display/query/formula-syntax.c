#include <math.h>
#include <string.h>

#include "common/base/error.h"
#include "common/base/units.h"
#include "display/model/suggest.h"
#include "display/query/formula-grammar.h"

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_."

static bool fail_too_long(MxFormulaSyntax *syntax)
{
	return mx_fail(&syntax->error, MX_ERROR_USAGE, "a formula has at most %d parts",
		       MX_MAX_FORMULA_STEPS);
}

void mx_formula_yyerror(MxFormulaSyntax *syntax, const char *message)
{
	if (g_str_equal(message, "memory exhausted"))
		fail_too_long(syntax);
	else
		mx_fail(&syntax->error, MX_ERROR_USAGE, "%s", message);
}

static void add_step(MxFormulaSyntax *syntax, MxStep step)
{
	if (step.event_name)
		step.event_name = g_string_chunk_insert(syntax->formula->strings, step.event_name);
	g_array_append_val(syntax->formula->steps, step);
}

void mx_formula_add_operator(MxFormulaSyntax *syntax, MxStepKind kind)
{
	add_step(syntax, (MxStep){ .kind = kind });
}

void mx_formula_take_total(MxFormulaSyntax *syntax, unsigned start)
{
	for (guint i = start; i < syntax->formula->steps->len; i++)
		g_array_index(syntax->formula->steps, MxStep, i).source = MX_OPERAND_TOTAL;
}

static bool read_number(MxFormulaSyntax *syntax)
{
	char *end;
	double number = g_ascii_strtod(syntax->word, &end);
	int64_t time;

	syntax->rest = end + strspn(end, WORD_CHARACTERS);

	g_autofree char *word = g_strndup(syntax->word, syntax->rest - syntax->word);

	if (end < syntax->rest)
		number = mx_parse_quantity(word, mx_time_units, &time) ? mx_seconds(time) : NAN;
	if (!isfinite(number))
		return mx_fail(&syntax->error, MX_ERROR_USAGE, "'%.80s' is not a number or a time",
			       word);
	add_step(syntax, (MxStep){ .kind = MX_STEP_NUMBER, .number = number });
	return true;
}

static bool check_event(MxFormulaSyntax *syntax, const char *name)
{
	const MxVocabulary *vocabulary = syntax->vocabulary;
	MxSuggestions suggestions = { .word = name };

	for (guint i = 0; i < vocabulary->profile->events->len; i++) {
		const MxEventType *event = vocabulary->profile->events->pdata[i];

		if (!g_ascii_strcasecmp(event->name, name))
			return true;
		mx_suggestions_offer(&suggestions, event->name);
	}
	if (vocabulary->any_event && *name)
		return true;
	for (guint i = 0; i < vocabulary->formulas->len; i++)
		mx_suggestions_offer(&suggestions,
				     ((MxFormula *)vocabulary->formulas->pdata[i])->name);
	mx_fail(&syntax->error, MX_ERROR_USAGE, "unknown metric '%.80s'", name);
	mx_suggestions_append(&suggestions, &syntax->error);
	return false;
}

static bool add_metric(MxFormulaSyntax *syntax, const char *name)
{
	MxOperandSource source = !g_ascii_strncasecmp(name, "e.", 2)   ? MX_OPERAND_EXCLUSIVE
				 : !g_ascii_strncasecmp(name, "i.", 2) ? MX_OPERAND_INCLUSIVE
								       : MX_OPERAND_OWN;

	name += source == MX_OPERAND_OWN ? 0 : 2;

	const MxFormula *used = mx_formulas_find(syntax->vocabulary->formulas, name);

	if (!used) {
		add_step(syntax,
			 (MxStep){ .kind = MX_STEP_METRIC, .source = source, .event_name = name });
		return check_event(syntax, name);
	}
	for (guint i = 0; i < used->steps->len; i++) {
		MxStep step = g_array_index(used->steps, MxStep, i);

		step.source = step.source == MX_OPERAND_OWN ? source : step.source;
		add_step(syntax, step);
	}
	return true;
}

/* Braces hold a name with other characters, such as {e.cache-misses}. */
static bool read_metric(MxFormulaSyntax *syntax)
{
	bool braced = *syntax->word == '{';
	const char *start = syntax->word + braced;
	size_t length = braced ? strcspn(start, "}") : strspn(start, WORD_CHARACTERS);
	g_autofree char *name = g_strndup(start, length);

	if (braced && !start[length])
		return mx_fail(&syntax->error, MX_ERROR_USAGE, "this brace is not closed");
	if (!braced && !length)
		return mx_fail(&syntax->error, MX_ERROR_USAGE,
			       "this character has no meaning in a formula");
	syntax->rest = start + length + braced;
	return add_metric(syntax, name);
}

int mx_formula_yylex(unsigned *start, MxFormulaSyntax *syntax)
{
	const char *word = syntax->word = syntax->rest + strspn(syntax->rest, " \t\r\n");
	size_t length = strspn(word, WORD_CHARACTERS);

	*start = syntax->formula->steps->len;
	if (*start > MX_MAX_FORMULA_STEPS && !fail_too_long(syntax))
		return FORMULA_MX_FORMULA_YYerror;
	if (!*word)
		return FORMULA_END;
	syntax->rest = word + MAX(length, 1);
	if (strchr("+-*/()", *word))
		return *word;
	if (length == strlen("total") && !g_ascii_strncasecmp(word, "total", length))
		return FORMULA_TOTAL;
	return (g_ascii_isdigit(word[*word == '.']) ? read_number : read_metric)(syntax)
		       ? FORMULA_OPERAND
		       : FORMULA_MX_FORMULA_YYerror;
}

MxFormula *mx_formula_parse(const MxVocabulary *vocabulary, const char *name, const char *text,
			    const char **fault, GError **error)
{
	g_autoptr(MxFormula) formula = g_new0(MxFormula, 1);
	MxFormulaSyntax syntax = { vocabulary, formula, text, text, NULL };

	formula->steps = g_array_new(FALSE, FALSE, sizeof(MxStep));
	formula->strings = g_string_chunk_new(256);
	formula->name = g_string_chunk_insert(formula->strings, name);
	formula->text = g_string_chunk_insert(formula->strings, text);
	if (mx_formula_yyparse(&syntax) == 0 && formula->steps->len > MX_MAX_FORMULA_STEPS)
		fail_too_long(&syntax);
	if (syntax.error) {
		*fault = syntax.word;
		g_propagate_error(error, syntax.error);
		return NULL;
	}
	mx_formula_bind(formula, vocabulary->profile);
	return g_steal_pointer(&formula);
}
