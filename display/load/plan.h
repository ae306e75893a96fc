/* Tells from a command line, before it runs, which samples its reports can depend on. */
#pragma once

#include "display/load/portion.h"

/**
 * Whether @statements (MxStatement) select, and hold only commands whose output is known to
 * depend on no samples but the selected ones.
 */
bool mx_plan_may_need_less(const GArray *statements);

/**
 * What such @statements need of the experiments whose @outline it takes, or NULL for all. It runs
 * their selections on the outline, silently.
 */
MxPortion *mx_plan_portion(const GArray *statements, MxProfile *outline);
