/* Spells the C functions that Cython generates as its source does. */
#pragma once

#include <glib.h>

/** What the names of one module say about each other: a generator's body has only a number. */
typedef struct MxCythonNames MxCythonNames;

/** @file is the name of the module's object, such as "matrix.cpython-311-x86_64-linux-gnu.so". */
MxCythonNames *mx_cython_names_new(const char *file);

/** Takes note that the module has a function with the C @name. */
void mx_cython_names_add(MxCythonNames *names, const char *name);

/**
 * "package.module.Class.method" for the C @name, with " (wrapper)" if it only leads to that. NULL
 * if it stands for no function of the source. *@own is set to the part after the module. Free with
 * g_free().
 */
char *mx_cython_name(const MxCythonNames *names, const char *name, const char **own);

void mx_cython_names_free(MxCythonNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCythonNames, mx_cython_names_free)
