/* Tells whether the JVM may have freed methods, which most of its operations don't. */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** A time after which no method that had run by then has been freed. */
int64_t mx_vm_last_unloading(MxVm *vm);
