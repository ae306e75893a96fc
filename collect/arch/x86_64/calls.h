/* What system calls wait for. */
#pragma once

#include <stdbool.h>

#include "common/format/waits.h"

/** Whether @call stands for an earlier one that a stop has broken off. */
bool mx_call_is_resumed(long call);

/** Why a thread is blocked in @call, whose first two @arguments these are; or in none, if -1. */
MxWaitCause mx_call_wait_cause(long call, const uint64_t *arguments);
