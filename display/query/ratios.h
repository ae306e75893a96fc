/* The metrics that follow from counters, such as CPI. Each exists where its events do. */
#pragma once

#include "display/query/metric.h"

/** Appends them to @formulas (MxFormula). */
void mx_ratios_define(const MxProfile *profile, GPtrArray *formulas);

/** As mx_metrics_default(), with those in @formulas in place of events that serve only them. */
GArray *mx_ratios_with_defaults(const MxProfile *profile, const GPtrArray *formulas);
