/* Time is counted in nanoseconds throughout. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MX_MICROSECOND INT64_C(1000)
#define MX_MILLISECOND INT64_C(1000000)
#define MX_SECOND INT64_C(1000000000)
#define MX_MINUTE (60 * MX_SECOND)
#define MX_HOUR (60 * MX_MINUTE)

typedef struct {
	const char *suffix; /* "" for a bare number; NULL ends a table */
	int64_t size;
} MxUnit;

/** ns, us, ms, s, m or min, and h; a bare number is seconds. */
extern const MxUnit mx_time_units[];

/**
 * Reads all of @text as a decimal number, with or without a fraction, and one of @units in any
 * letter case. False if it is something else, negative, or too large.
 */
bool mx_parse_quantity(const char *text, const MxUnit *units, int64_t *value);

static inline double mx_seconds(int64_t nanoseconds)
{
	return (double)nanoseconds / MX_SECOND;
}
