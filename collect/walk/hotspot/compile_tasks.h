/* Finds the method that a compiler thread is working on, and when it began. */
#pragma once

#include "collect/walk/hotspot/blob.h"

/** As MxRuntimeType's compiled_method. */
uint32_t mx_vm_compiled_method(MxRuntimeWalker *walker, MxRuntimeThread *thread);

/** How long ago the first sample saw the new @blob being compiled; 0 if none did. */
int64_t mx_vm_compile_duration(MxVm *vm, const MxBlob *blob);

/** Forgets the work that has led to no code since the last sweep. */
void mx_vm_sweep_compile_tasks(MxVm *vm);
