/*
 * Code objects, cached by address. One may be freed and another, even with its strings, take its
 * place, so each is compared with the process in every sample that has it. That is done in the
 * stop while it is new, and for longer each time that its address has been reused. For the rest,
 * nearly all, it is done just after.
 */
#pragma once

#include "collect/walk/cpython/python.h"

void mx_py_code_unref(MxPyCode *code);

/** Gives the frames of the stopped @thread their code and positions. */
void mx_py_code_resolve(MxPython *python, MxPyThread *thread);

/** Takes its code from each frame of @thread, which runs again, that may have run another. */
void mx_py_code_confirm(MxPython *python, MxPyThread *thread);

/** Whether the interpreter made @code for its own use, and hides it in tracebacks. */
bool mx_py_code_is_hidden(const MxPyCode *code);

/** The scope in the jitmap of a @frame that has code. */
uint32_t mx_py_code_scope(MxPython *python, const MxPyFrame *frame);
