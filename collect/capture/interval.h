/* A clock with a round interval falls in step with work that has a round period. */
#pragma once

#include <stdint.h>

/** At most 5 % more than @wanted, and far from the simple fractions of round periods. */
int64_t mx_interval_avoid_aliasing(int64_t wanted);
