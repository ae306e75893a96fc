/* Lengthens the sampling interval, by walking only every Nth sample, while the recorder is behind.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	int64_t capacity; /* how long the rings last */
	unsigned stride;  /* from 1 */
	unsigned slow_rounds;
	int64_t quick_since;
} MxBackpressure;

/** Takes the start and the end of a round. True if the stride has changed. */
bool mx_backpressure_update(MxBackpressure *backpressure, int64_t start, int64_t end);
