/* Finds qualified names in versions that keep them in functions and generators, not in code. */
#pragma once

#include "collect/walk/cpython/python.h"

/**
 * Replaces @name, the text of @string, with the qualified name of the code in the frame @index of
 * the stopped @thread, if an object that runs that very code can be found.
 */
void mx_py_qualify(MxPython *python, const MxPyThread *thread, size_t index, uint64_t string,
		   char **name);
