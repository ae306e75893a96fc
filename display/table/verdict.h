/* The sections of `warmup` that follow its slices. */
#pragma once

#include "display/analysis/warmup/standing.h"
#include "display/table/table.h"

/**
 * Adds to @table the verdicts, what several runs come to, and with a @history the methods that were
 * late and the causes.
 */
bool mx_verdict_add_sections(MxTable *table, MxAnalysis *analysis, MxJitHistory *history,
			     GError **error);
