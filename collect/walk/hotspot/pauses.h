/* Records the garbage collector's pauses, from the JVM's log of its operations. */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** Warns and returns NULL if the JVM keeps no such log. */
MxPauses *mx_pauses_new(MxVm *vm);
void mx_pauses_free(MxVm *vm);

/** Reads the log, once a round, and sets the JVM's last operation. */
void mx_pauses_poll(MxVm *vm);

/** Whether an operation since the last call may have deoptimised code. */
bool mx_pauses_saw_deoptimisation(MxVm *vm);
