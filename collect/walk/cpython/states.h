/* Finds the thread states of a stopped thread, seldom looking at those of others. */
#pragma once

#include "collect/walk/cpython/python.h"

/** One for each interpreter that the thread has entered. */
#define MX_PY_MAX_STATES 8

/** The thread pointer of @tid, if it has a state, for where the kernel does not tell it; or 0. */
uint64_t mx_py_states_find_pointer(MxPython *python, pid_t tid);

/** Has what mx_py_states_find() mostly needs read with the next copies. */
void mx_py_states_want(MxPython *python, const MxPyThread *thread);

/**
 * Sets whether @thread has the GIL, and fills @tops with the top frame of each of its states that
 * has one, innermost first. Returns how many there are. With a _PyCFrame, that is given instead.
 */
size_t mx_py_states_find(MxPython *python, MxPyThread *thread, uint64_t *tops);
