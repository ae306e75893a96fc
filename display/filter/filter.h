/* Selections by expression and by name. docs/reference/filters.md describes the language. */
#pragma once

#include "display/query/analysis.h"

#define MX_MAX_FILTER_BYTES 65536
#define MX_MAX_FILTER_NESTING 1000
#define MX_MAX_FILTER_PATTERNS 256 /* FNAMEs and the like */
#define MX_MAX_ORDERED_PATTERNS 63 /* in one list before ORDERED IN */

/** Reads an expression. On failure, *@fault points into @text. */
MxCondition *mx_filter_parse(const char *text, const char **fault, GError **error);

/** A name for an expression, such as an index object. */
typedef struct {
	char *name;
	char *text;
} MxDefinition;

/** The one of @definitions (MxDefinition) that has @name in any letter case, or NULL. */
const MxDefinition *mx_definition_find(const GArray *definitions, const char *name);

/** As mx_filter_parse(), where a name that is no token may be one of @definitions. */
MxCondition *mx_filter_parse_with(const GArray *definitions, const char *text, const char **fault,
				  GError **error);

/** The value of the filter @condition, once it is prepared. It means nothing if @error is set. */
int64_t mx_filter_value(MxCondition *condition, const MxThread *thread, const MxSample *sample,
			GError **error);

/** The samples whose current stack has a function with a match for @regex anywhere in its name. */
MxCondition *mx_filter_search_stacks(const char *regex, GError **error);

/** The samples of threads with a match for @regex anywhere in their name. */
MxCondition *mx_filter_search_threads(const char *regex, GError **error);
