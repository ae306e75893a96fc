/* Records the compilers' queues, and how full the code cache is. */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** Called once a round. It writes a record when something has changed, up to ten a second. */
void mx_jit_state_poll(MxVm *vm);
