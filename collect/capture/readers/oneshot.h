/*
 * A reader's samples where perf is allowed. At a random instant it sees which thread has its CPU,
 * and sets a perf clock on that thread to fire once. That sample's interrupt wakes it again, so it
 * reads the rest of the thread's stack, and its heap frames, before the thread has moved.
 */
#pragma once

#include "collect/capture/readers/reader.h"

/** Takes samples until the readers are to rest. */
void mx_oneshot_run(MxReader *reader);
