#include "common/format/series.h"

#include <math.h>

/* A column stores each value plus 1, which makes a gap 0. */
typedef enum {
	COLUMN_CONSTANT,
	COLUMN_PLAIN,
	COLUMN_STEPS,
} Encoding;

const MxQuantityType mx_quantities[MX_QUANTITIES] = {
#define QUANTITY(id, name, unit, kind, ...) { name, unit, MX_SERIES_##kind, __VA_ARGS__ },
#include "common/format/quantities.def"
#undef QUANTITY
};

static uint8_t *put_varint(uint8_t *at, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*at++ = value | 0x80;
	*at++ = value;
	return at;
}

void mx_put_varint(GByteArray *out, uint64_t value)
{
	uint8_t bytes[10];

	g_byte_array_append(out, bytes, put_varint(bytes, value) - bytes);
}

static uint64_t zigzag(uint64_t step)
{
	return (step << 1) ^ -(step >> 63);
}

/* Steps double the variance of noise, so they pay only where a series has a level or a trend. */
static Encoding choose_encoding(const int64_t *values, size_t count)
{
	size_t plain_bits = 0, step_bits = 0;
	bool constant = true;

	for (size_t i = 1; i < count; i++) {
		constant &= values[i] == values[0];
		plain_bits += g_bit_storage(values[i] + 1);
		step_bits += g_bit_storage(zigzag(values[i] - values[i - 1]));
	}
	if (constant)
		return COLUMN_CONSTANT;
	return step_bits + count < plain_bits ? COLUMN_STEPS : COLUMN_PLAIN;
}

void mx_column_encode(GByteArray *out, const int64_t *values, size_t count)
{
	Encoding encoding = choose_encoding(values, count);
	uint8_t bytes[1 + 10 * MX_MAX_PLATFORM_ROWS], *at = bytes;
	uint64_t previous = 0;

	*at++ = encoding;
	for (size_t i = 0; i < (encoding == COLUMN_CONSTANT ? 1 : count); i++) {
		uint64_t stored = values[i] + 1;

		at = put_varint(at, encoding == COLUMN_STEPS ? zigzag(stored - previous) : stored);
		previous = stored;
	}
	g_byte_array_append(out, bytes, at - bytes);
}

static double scale(uint64_t stored, double multiplier, double divisor)
{
	if (stored - 1 >= MX_MAX_PLATFORM_VALUE)
		return NAN;
	return (double)(int64_t)(stored - 1) * multiplier / divisor;
}

void mx_column_decode(MxCursor bytes, double multiplier, double divisor, double *values,
		      size_t count)
{
	uint64_t encoding = UINT64_MAX, number, stored = 0;
	double rest = NAN;
	size_t i = 0;

	mx_cursor_varint(&bytes, &encoding);
	if (encoding == COLUMN_CONSTANT && mx_cursor_varint(&bytes, &stored))
		rest = scale(stored, multiplier, divisor);
	if (encoding == COLUMN_PLAIN)
		for (; i < count && mx_cursor_varint(&bytes, &stored); i++)
			values[i] = scale(stored, multiplier, divisor);
	if (encoding == COLUMN_STEPS)
		for (; i < count && mx_cursor_varint(&bytes, &number); i++) {
			stored += (number >> 1) ^ -(number & 1);
			values[i] = scale(stored, multiplier, divisor);
		}
	for (; i < count; i++)
		values[i] = rest;
}
