/* What system calls wait for. */
#pragma once

#include "common/format/waits.h"

/** Why a thread is blocked in @call, whose first two @arguments these are; or in none, if -1. */
MxWaitCause mx_call_wait_cause(long call, const uint64_t *arguments);
