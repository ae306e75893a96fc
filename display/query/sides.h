/*
 * What is compared with what. The sides are the groups of experiments or, if there is a baseline
 * selection, that and the current one. Side 0 is the baseline.
 */
#pragma once

#include "display/query/analysis.h"

/** 1 unless sides are being compared. */
unsigned mx_side_count(const MxAnalysis *analysis);

/** Whether the sides are different experiments, whose rows must be lined up by name. */
bool mx_sides_are_groups(const MxAnalysis *analysis);

/** "old.er", or what the side alone selects, such as "2s-3s". Free with g_free(). */
char *mx_side_name(const MxAnalysis *analysis, unsigned side);

/** The conditions (MxCondition) that the samples of @side meet. */
GPtrArray *mx_side_selection(const MxAnalysis *analysis, unsigned side);

/** The selection (MxCondition) of a visit, but in all groups. */
GPtrArray *mx_selection_across_groups(const MxAnalysis *analysis);

typedef bool (*MxSideFunc)(MxAnalysis *analysis, const char *name, void *context, GError **error);

/** Calls @run for each side until it fails, with only that side selected and nothing compared. */
bool mx_sides_visit(MxAnalysis *analysis, MxSideFunc run, void *context, GError **error);
