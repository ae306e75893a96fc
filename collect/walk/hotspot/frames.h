/* The frames of HotSpot's generated code. */
#pragma once

#include "collect/arch/arch.h"
#include "collect/walk/hotspot/vm.h"

/** As MxRuntimeType's step. */
MxWalkStep mx_hotspot_step(MxRuntimeWalker *walker, MxWalk *walk);

/** Whether a Java method can return to @caller. */
bool mx_hotspot_calls_java(MxVm *vm, const MxRegisters *caller);

MxInterpreter *mx_interpreter_new(MxVm *vm);
void mx_interpreter_free(MxInterpreter *interpreter);

bool mx_interpreter_holds(MxVm *vm, uint64_t pc);

MxWalkStep mx_interpreter_step(MxVm *vm, MxWalk *walk);
