#pragma once

#include "display/commands/command.h"

/**
 * The words that can replace @line from @start to its end, as an array of owned strings. NULL
 * means that a file name is due.
 */
GPtrArray *mx_complete(MxAnalysis *analysis, const char *line, size_t start);
