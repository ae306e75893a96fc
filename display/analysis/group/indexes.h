/* Index objects: named expressions, by whose values samples are grouped. */
#pragma once

#include "display/analysis/group/grouping.h"
#include "display/analysis/select/filter.h"
#include "display/model/suggest.h"

#define MX_MAX_INDEXES 1000

/** MxDefinition: the predefined ones, then the user's. They belong to @analysis. */
const GArray *mx_indexes(MxAnalysis *analysis);

/** Adds one, or replaces one of the user's. On failure, *@fault points into @name or @text. */
bool mx_index_define(MxAnalysis *analysis, const char *name, const char *text, const char **fault,
		     GError **error);

/** What the predefined index object @name groups by, or NULL if there is none. */
const MxGroupKey *mx_index_key(const char *name);

/** The grouping for @index, which is one of mx_indexes(). */
MxGrouping *mx_index_grouping(MxAnalysis *analysis, const MxDefinition *index, GError **error);

/** Offers the name of each. */
void mx_indexes_offer(MxAnalysis *analysis, MxSuggestions *suggestions);
