/* The sections with which `warmup` ends. */
#pragma once

#include "display/analysis/steady.h"
#include "display/table/table.h"

/** Adds to @table the verdict on each JVM, and the methods that were late. */
void mx_warmup_add_verdict(MxTable *table, const MxAnalysis *analysis, const MxWarmup *warmup);
