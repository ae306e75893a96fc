/* Selections by expression and by name. docs/reference/filters.md describes the language. */
#pragma once

#include "display/filter/expression.h"
#include "display/query/analysis.h"

/** Reads an expression, which may use @definitions. On failure, *@fault points into @text. */
MxCondition *mx_filter_parse(const GArray *definitions, const char *text, const char **fault,
			     GError **error);

/** The value of the filter @condition, once it is prepared. It means nothing if @error is set. */
int64_t mx_filter_value(MxCondition *condition, const MxThread *thread, const MxSample *sample,
			GError **error);

/** The samples whose current stack has a function with a match for @regex anywhere in its name. */
MxCondition *mx_filter_search_stacks(const char *regex, GError **error);

/** The samples of threads with a match for @regex anywhere in their name. */
MxCondition *mx_filter_search_threads(const char *regex, GError **error);
