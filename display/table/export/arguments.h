/* A program's arguments may be secret, so files that are written for others leave them out. */
#pragma once

#include "display/query/analysis.h"

/** The setting `arguments`, which belongs to @analysis. */
bool *mx_keeps_arguments(MxAnalysis *analysis);

/** The first experiment's command line, with its arguments only if those were asked for. */
char *mx_shared_command_line(MxAnalysis *analysis);

/** Unless arguments were asked for, takes them out of all experiments' command lines for good. */
void mx_forget_arguments(MxAnalysis *analysis);
