/* The argument of -h: `EVENT[,PERIOD]...`, as gprofng has it. */
#pragma once

#include "collect/probe/counters/counter.h"

#define MX_MAX_COUNTERS 16

/** Appends what @text names to @counters (MxCounter). A repeated one replaces the earlier. */
bool mx_counters_choose(GPtrArray *counters, const char *text, GError **error);
