/* The JVM's -XX flags. */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** Whether the boolean flag @name exists and is on. */
bool mx_vm_flag(const MxVm *vm, const char *name);

/** Has the JIT describe all its code, not just safepoints, unless the user chose. Leaves a note. */
void mx_vm_ask_for_debug_info(MxVm *vm);

void mx_vm_restore_flags(MxVm *vm);
