/* Sets of counters that answer a question. Both append MxCounter to @counters. */
#pragma once

#include "collect/probe/counters/counter.h"

/** What level 1 of the top-down method needs on this CPU, in metrics that are alike on all. */
bool mx_preset_topdown(GPtrArray *counters, GError **error);

/** For a first look: those that work here, of the top-down events and the most telling others. */
bool mx_preset_general(GPtrArray *counters, GError **error);
