/*
 * Divides each experiment into phases by the program's stacks in the user view. Neither the
 * selection nor a setting has a say.
 */
#pragma once

#include "display/query/analysis.h"

/** Fills the phases of each experiment, unless that has been done. */
bool mx_phases_find(MxAnalysis *analysis, GError **error);

/** An MxWindow for each phase. */
GArray *mx_phase_windows(MxAnalysis *analysis, GError **error);
