/* The series of a platform recording, in chunks. docs/internals/format.md has the bytes. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/cursor.h"

#define MX_MAX_SERIES 65536
#define MX_MAX_SERIES_NAME_BYTES 255
/** The most rows in a chunk, and so in a block. */
#define MX_MAX_PLATFORM_ROWS 256
/** Raw values and times are below this. */
#define MX_MAX_PLATFORM_VALUE (INT64_C(1) << 61)

typedef enum {
#define QUANTITY(id, ...) MX_QUANTITY_##id,
#include "common/format/quantities.def"
#undef QUANTITY
	MX_QUANTITIES
} MxQuantity;

typedef enum {
	MX_SERIES_COUNTER, /* a row has the increase from its start to its end */
	MX_SERIES_GAUGE,   /* a row has the level at its end */
} MxSeriesKind;

typedef struct {
	const char *name;
	const char *unit; /* "s", "bytes", "count", "Hz" or "J" */
	MxSeriesKind kind;
	uint64_t multiplier, divisor;
} MxQuantityType;

extern const MxQuantityType mx_quantities[MX_QUANTITIES];

/** Stands for a gap among raw values. */
#define MX_RAW_GAP (-1)

void mx_put_varint(GByteArray *out, uint64_t value);

/** Appends the @count raw @values, at least one, in the shortest of the encodings. */
void mx_column_encode(GByteArray *out, const int64_t *values, size_t count);

/** Gives @count values times @multiplier over @divisor, and NAN for a gap or for nonsense. */
void mx_column_decode(MxCursor bytes, double multiplier, double divisor, double *values,
		      size_t count);
