/*
 * A reader's samples without perf. Heap frames are read at a random instant, which takes no more
 * than the CPU. Registers take a ptrace stop, which is made only at a tick that proves it harmless.
 */
#pragma once

#include "collect/capture/readers/reader.h"

/** Takes samples until the readers are to rest. */
void mx_sample_without_perf(MxCpuReader *reader);
