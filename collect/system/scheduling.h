/* How soon a thread of mx gets a CPU. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/units.h"

/** From Linux 6.12, a thread with a shorter slice preempts one with a longer. */
#define MX_SHORTEST_SLICE (100 * MX_MICROSECOND)

/**
 * Has the calling thread, which runs only for moments, preempt others when it wakes. Returns
 * whether it has become a real-time thread, which it does if it @may_be_real_time and is allowed.
 */
bool mx_scheduling_set_prompt(bool may_be_real_time);

/** Asks for turns of @slice. With longer ones it gets a CPU less surely. */
void mx_scheduling_set_slice(int64_t slice);

bool mx_scheduling_is_real_time(pid_t tid);
