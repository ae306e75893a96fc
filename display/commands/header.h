/* What the reports about whole experiments share. */
#pragma once

#include "display/commands/command.h"

/** Reads the optional argument of @call: an experiment's number, or all, which gives 0. */
bool mx_header_read_id(const MxCall *call, uint32_t *number, GError **error);

void mx_header_add_command(MxTable *table, const MxExperiment *experiment);

/** A line for each condition. */
void mx_header_add_selection(MxTable *table, const MxAnalysis *analysis);
