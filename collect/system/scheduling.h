/* How soon a thread of mx gets a CPU. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/**
 * Has the calling thread, which runs only for moments, preempt others when it wakes. Returns
 * whether it has become a real-time thread, which it does if it @may_be_real_time and is allowed.
 */
bool mx_scheduling_set_prompt(bool may_be_real_time);

/** Asks for turns of @slice, if that is more than the least. It then gets a CPU less surely. */
void mx_scheduling_set_slice(int64_t slice);

bool mx_scheduling_is_real_time(pid_t tid);
