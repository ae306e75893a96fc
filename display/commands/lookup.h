/* Finds the functions or the experiment that an argument names. */
#pragma once

#include "display/commands/command.h"

/**
 * The functions (uint32_t, at least one) with the long, short, mangled or shown name @name,
 * <Total> included. They come from the whole of the current view, whatever is selected. If @choice
 * is not NULL, it is the number of the only one to return. Both are arguments of @call. The error
 * suggests similar names. Under compare, one function stands for its counterparts.
 */
GArray *mx_call_find_functions(MxCall *call, const char *name, const char *choice, GError **error);

/** The same for a command that needs exactly one. If there are several, the error lists them. */
bool mx_call_find_function(MxCall *call, const char *name, const char *choice, uint32_t *function,
			   GError **error);

/** Reads the optional argument of @call: an experiment's number, or all, which gives 0. */
bool mx_call_find_experiment(const MxCall *call, uint32_t *number, GError **error);
