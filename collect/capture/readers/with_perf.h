/*
 * A reader's samples where perf is allowed. It gives a thread a perf clock of its own, whose
 * interrupt wakes the reader, so that it reads the rest of the thread's stack, and its heap frames,
 * before the thread has moved. It finds threads by spot checks: at random instants it sees who has
 * its CPU. Such a check is a sample too, which is all that a thread with a brief life gets.
 */
#pragma once

#include "collect/capture/readers/reader.h"

/** Takes samples until the readers are to rest. */
void mx_sample_with_perf(MxCpuReader *reader);
