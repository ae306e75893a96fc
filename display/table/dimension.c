/* Spells real numbers with their units. */
#include <math.h>

#include "display/table/format.h"

typedef struct {
	const char *unit;
	double smallest, step; /* the size of the first suffix, and the factor to each next one */
	const char *suffixes[6];
} Scale;

static const Scale scales[MX_IN_THAT_OF_ROW] = {
	[MX_IN_NOTHING] = { "", 1, 1000, { "" } },
	[MX_IN_PERCENT] = { "%", 1, 1000, { " %" } },
	[MX_IN_UNITS] = { "", 1, 1000, { "", " k", " M", " G" } },
	[MX_IN_RATE] = { "/s", 1, 1000, { " /s", " k/s", " M/s", " G/s" } },
	[MX_IN_BYTES] = { "B", 1, 1024, { " B", " KiB", " MiB", " GiB", " TiB" } },
	[MX_IN_BYTE_RATE] = { "B/s", 1, 1000, { " B/s", " kB/s", " MB/s", " GB/s", " TB/s" } },
	[MX_IN_BIT_RATE] = { "bit/s", 1e6, 1000, { " Mbit/s", " Gbit/s" } },
	[MX_IN_SECONDS] = { "s", 1e-6, 1000, { " us", " ms", " s" } },
	[MX_IN_HERTZ] = { "Hz", 1e6, 1000, { " MHz", " GHz" } },
	[MX_IN_WATTS] = { "W", 1, 1000, { " W", " kW" } },
};

const char *mx_dimension_unit(MxDimension dimension)
{
	return scales[dimension].unit;
}

static const char *choose_format(MxDimension dimension, double size)
{
	if (size >= 1e9)
		return "%.2e";
	if (dimension == MX_IN_PERCENT)
		return "%.1f";
	if (size == 0 || size >= 99.95)
		return "%.0f";
	return size >= 9.995 ? "%.1f" : size >= 0.1 ? "%.2f" : "%.3f";
}

MxNumeral mx_format_amount(MxDimension dimension, double value)
{
	const Scale *scale = &scales[dimension];
	const char *const *suffix = scale->suffixes;
	MxNumeral numeral;

	if (!isfinite(value))
		return (MxNumeral){ "n/a" };
	for (value /= scale->smallest; suffix[1] && fabs(value) >= 999.5; suffix++)
		value /= scale->step;
	g_ascii_formatd(numeral.text, sizeof(numeral.text), choose_format(dimension, fabs(value)),
			value + 0.0);
	g_strlcat(numeral.text, *suffix, sizeof(numeral.text));
	return numeral;
}
