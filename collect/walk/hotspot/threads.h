/* Reads the names and groups of Java threads from the Java heap. */
#pragma once

#include "collect/walk/hotspot/vm.h"

MxHeapShape mx_vm_heap_shape(const MxVm *vm);

/** As MxRuntimeType's identify. */
bool mx_vm_identify_thread(MxVm *vm, uint64_t sp, MxRuntimeThread *thread,
			   MxThreadIdentity *identity);
