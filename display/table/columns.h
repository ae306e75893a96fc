#pragma once

#include "display/query/analysis.h"
#include "display/table/table.h"

/**
 * Adds @column for @side of @table->sides, and after the first side a column for each further
 * MxColumnPart: programs get them all, whatever @mode shows to people.
 */
void mx_side_add_columns(MxTable *table, MxColumn column, unsigned side, MxCompareMode mode);
