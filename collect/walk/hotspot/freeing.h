/* Tells when the JVM last freed classes or code, whose memory may have gone to others since. */
#pragma once

#include "collect/walk/hotspot/vm.h"

/** Reads the JVM's counts, and then its log of operations. It does so once a round. */
void mx_freeing_poll(MxVm *vm);

/** Reads the counts again, so that vm->freeing covers what has just been read. */
void mx_freeing_update(MxVm *vm);

/** A time after which no method that had run by then has been freed, or INT64_MIN if surely none
 * was. */
int64_t mx_freeing_of_methods(const MxVm *vm);

/** Whether the sample at hand is from a time that mx never saw, in a JVM that frees classes. */
bool mx_freeing_is_unseen(const MxVm *vm);
