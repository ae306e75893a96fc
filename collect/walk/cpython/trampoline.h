/* Walks the trampolines of -X perf, which have no unwind information. */
#pragma once

#include "collect/walk/target.h"

/** If @walk is in one, adds its frame, sets @step and returns true. */
bool mx_py_step_trampoline(MxTarget *target, MxWalk *walk, MxStep *step);
