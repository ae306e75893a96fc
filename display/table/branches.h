#pragma once

#include "display/table/listing.h"

/** The table that shows @tally, whose items are functions, as a tree. */
MxTable *mx_report_branches(const MxCall *call, const char *title, const MxTally *tally);
