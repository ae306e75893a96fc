/* The frames of HotSpot's template interpreter. */
#pragma once

#include "collect/walk/hotspot/vm.h"

MxInterpreter *mx_interpreter_new(MxVm *vm);
void mx_interpreter_free(MxInterpreter *interpreter);

bool mx_interpreter_holds(MxVm *vm, uint64_t pc);

MxWalkStep mx_interpreter_step(MxVm *vm, MxWalk *walk);
