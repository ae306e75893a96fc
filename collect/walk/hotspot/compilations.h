/*
 * Records every compilation and invalidation, sampled or not. The JVM tells no one, so this looks
 * at the blocks of its code cache: at once where there is a sign of change, and at all in turn.
 */
#pragma once

#include "collect/walk/hotspot/blob.h"

void mx_compilations_start(MxVm *vm);

/** Also records the invalidations that were waiting for their cause. */
void mx_compilations_free(MxVm *vm);

/** With @look_at_all, any code may have been invalidated. */
void mx_compilations_poll(MxVm *vm, bool look_at_all);

/** Whether @blob was there before an attach. */
bool mx_compilations_found(const MxVm *vm, const MxBlob *blob);

/** How much of the code cache was in use at the last poll. */
uint64_t mx_compilations_used_bytes(const MxVm *vm);
