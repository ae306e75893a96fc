/* Tells from its stack what a wait in a managed runtime was for. */
#pragma once

#include "display/model/profile.h"

/** Whether the thread has parked in a lock, and not in a condition, a latch or a pool. */
bool mx_java_parks_for_lock(const MxProfile *profile, uint32_t stack);

typedef enum {
	MX_PYTHON_NO_WAIT, /* the stack is not Python's, or it waits in an extension */
	MX_PYTHON_LOCK,
	MX_PYTHON_SIGNAL,
} MxPythonWait;

MxPythonWait mx_python_wait(const MxProfile *profile, uint32_t stack);

/** Whether the innermost frame is native code of the interpreter. */
bool mx_python_is_leaf(const MxProfile *profile, uint32_t stack);
