/* The JVM's -XX flags. */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** Comes before the rest. It records those that bear on warming up. */
void mx_vm_read_flags(MxVm *vm);

/** Whether the boolean flag @name exists and is on. */
bool mx_vm_flag(const MxVm *vm, const char *name);

/** Has the JIT describe all its code, not just safepoints, unless the user chose. Leaves a note. */
void mx_vm_ask_for_debug_info(MxVm *vm);

/** Also frees what mx_vm_read_flags() made. */
void mx_vm_restore_flags(MxVm *vm);
