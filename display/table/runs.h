/* The section of `warmup` about several runs of one command. */
#pragma once

#include "display/analysis/warmup/runs.h"
#include "display/table/table.h"

/** Adds a row for each of @shown (MxRuns), compared with @baseline unless that is NULL or itself.
 */
void mx_runs_add_section(MxTable *table, const MxProfile *profile, const GArray *shown,
			 const MxRuns *baseline);
