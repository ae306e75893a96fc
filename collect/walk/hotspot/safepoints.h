/* Records the JVM's safepoints, from its log of operations and its count of the time to reach them.
 */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** Warns and returns NULL if the JVM keeps no such log. */
MxSafepoints *mx_safepoints_new(MxVm *vm);

/** Reads the log, which is due once a round, and sets the times of the JVM's operations. */
void mx_safepoints_poll(MxVm *vm);

/** Whether an operation since the last call may have deoptimised code. */
bool mx_safepoints_saw_deoptimisation(MxVm *vm);

/** Also records those that have ended. */
void mx_safepoints_free(MxVm *vm);
