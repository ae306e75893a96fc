/* How soon a thread of mx gets a CPU. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/**
 * Has the calling thread, which runs only for moments, preempt others when it wakes. Returns
 * whether it has become a real-time thread, which it does if it @may_be_real_time and is allowed.
 */
bool mx_scheduling_set_prompt(bool may_be_real_time);

bool mx_scheduling_is_real_time(pid_t tid);
