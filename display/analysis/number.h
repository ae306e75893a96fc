/* What is known of a result beside its digits. */
#pragma once

#include <stdint.h>

/** An integer without a value. */
#define MX_NO_NUMBER INT64_MIN

/** What a real number measures. Programs get it in the base unit, and people as "1.23 GB/s". */
typedef enum {
	MX_IN_NOTHING,
	MX_IN_PERCENT,
	MX_IN_UNITS, /* tasks, requests, CPUs, or a ratio */
	MX_IN_RATE,
	MX_IN_BYTES,
	MX_IN_BYTE_RATE,
	MX_IN_BIT_RATE,
	MX_IN_SECONDS,
	MX_IN_HERTZ,
	MX_IN_WATTS,
	MX_IN_THAT_OF_ROW, /* for a column whose rows differ */
} MxDimension;
