#pragma once

#include "display/table/listing.h"

/** The table that shows @tally, whose items are functions, as a tree. */
MxTable *mx_table_of_tree(const MxAnalysis *analysis, const char *title, const MxTally *tally);
