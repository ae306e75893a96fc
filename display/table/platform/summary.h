/* What `summary` says of platform data. */
#pragma once

#include "display/query/analysis.h"
#include "display/table/table.h"

/** The whole summary of a profile that has nothing else. */
MxTable *mx_platform_summary(MxAnalysis *analysis, GError **error);

/** Adds the section `platform` to @summary if a selected experiment has platform data. */
bool mx_platform_add_summary(MxTable *summary, MxAnalysis *analysis, GError **error);
