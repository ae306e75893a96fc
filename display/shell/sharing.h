/* What goes into the files that are written for others, and who may read those. */
#pragma once

#include "display/query/analysis.h"

/** The first experiment's command line, with its arguments only if those were asked for. */
char *mx_shared_command_line(MxAnalysis *analysis);

/** Unless arguments were asked for, takes them out of all experiments' command lines for good. */
void mx_forget_arguments(MxAnalysis *analysis);

/** Says that the file @name holds text of the sources in the set @paths, if there are any. */
void mx_say_sources_held(const char *name, GHashTable *paths);
