/* How much of each load object the views show. What they leave out counts for what they show. */
#pragma once

#include "display/query/analysis.h"

/** "show", "hide", "API-only" and "fold". */
extern const char *const mx_visibility_names[MX_VISIBILITIES];

/** That of the load object as a whole. `only_my_code` may also fold some functions of others. */
MxVisibility mx_object_visibility(MxAnalysis *analysis, uint32_t object);

/** Whether @word is the path of @object, or its name with or without angle brackets. */
bool mx_object_is_called(const MxObject *object, const char *word);

/** Sets it for the objects that are called @word, or for all if that is NULL. */
void mx_visibility_set(MxAnalysis *analysis, const char *word, MxVisibility visibility);

/** Whether system code is folded, where mx_visibility_set() has not named its object. */
void mx_visibility_set_only_mine(MxAnalysis *analysis, bool only_mine);

/** A view of the profile of @analysis that follows these settings. */
MxView *mx_visibility_new_view(MxAnalysis *analysis, MxViewMode mode);

/** Whether only_my_code is on. */
bool mx_visibility_is_only_mine(MxAnalysis *analysis);
