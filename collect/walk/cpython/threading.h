/* Reads what the threading module calls a thread. */
#pragma once

#include "collect/walk/cpython/python.h"

/** The name of the thread with this @pointer, or NULL if the module does not know it. Free with
 * g_free(). */
char *mx_py_thread_name(MxPython *python, uint64_t pointer);
