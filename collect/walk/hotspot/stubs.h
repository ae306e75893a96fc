/* Names the routines, such as call_stub and the array copies, that share a few large blobs. */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** Gives the jitmap's id, and the start, of the routine at @pc if there is one. */
bool mx_stubs_find(MxVm *vm, uint64_t pc, uint32_t *code_id, uint64_t *start);
