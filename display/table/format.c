#include "display/table/format.h"

#include <math.h>
#include <string.h>

#include "common/base/text.h"
#include "common/base/units.h"

/* Spells @scaled, whose last @decimals digits are its fraction. */
static MxNumeral spell(int64_t scaled, int decimals)
{
	uint64_t rest = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
	MxNumeral numeral = { 0 };
	char digits[sizeof(numeral.text)];
	char *end = digits + sizeof(digits), *at = end;

	for (int place = 0; rest || place <= decimals; place++, rest /= 10) {
		if (place && place == decimals)
			*--at = '.';
		*--at = (char)('0' + rest % 10);
	}
	if (scaled < 0)
		*--at = '-';
	memcpy(numeral.text, at, end - at);
	return numeral;
}

MxNumeral mx_format_rounded(MxColumnType type, int64_t number)
{
	if (type != MX_COLUMN_SECONDS)
		return spell(number, 0);
	if (!number)
		return (MxNumeral){ "0.   " };
	return spell(number / MX_MILLISECOND + number % MX_MILLISECOND / (MX_MILLISECOND / 2), 3);
}

MxNumeral mx_format_exact(MxColumnType type, int64_t number)
{
	if (number == MX_NO_NUMBER)
		return (MxNumeral){ "" };
	if (type != MX_COLUMN_SECONDS)
		return spell(number, 0);

	MxNumeral numeral = spell(number, 9);
	char *last = numeral.text + strlen(numeral.text) - 1;

	while (*last == '0')
		*last-- = '\0';
	if (*last == '.')
		*last = '\0';
	return numeral;
}

static MxNumeral spell_real(const char *format, double real)
{
	MxNumeral numeral;

	/* The addition turns -0 into 0. */
	g_ascii_formatd(numeral.text, sizeof(numeral.text), format, real + 0.0);
	return numeral;
}

MxNumeral mx_format_cell(const MxColumn *column, MxCell cell)
{
	if (column->type != MX_COLUMN_REAL)
		return mx_format_exact(column->type, cell.number);
	return isfinite(cell.real) ? spell_real("%.15g", cell.real) : (MxNumeral){ "" };
}

static MxNumeral round_cell(MxColumnType type, MxCell cell)
{
	if (type != MX_COLUMN_REAL)
		return cell.number == MX_NO_NUMBER ? (MxNumeral){ "" }
						   : mx_format_rounded(type, cell.number);
	if (!isfinite(cell.real))
		return (MxNumeral){ "-" };
	if (cell.real == 0)
		return (MxNumeral){ "0.   " };
	return spell_real(fabs(cell.real) < 1e-3 || fabs(cell.real) >= 1e15 ? "%.2e" : "%.3f",
			  cell.real);
}

static MxNumeral prefix(const char *sign, MxNumeral numeral)
{
	MxNumeral whole;

	g_strlcpy(whole.text, sign, sizeof(whole.text));
	g_strlcat(whole.text, numeral.text, sizeof(whole.text));
	return whole;
}

static MxNumeral spell_delta(MxColumnType type, MxCell delta)
{
	if (type != MX_COLUMN_REAL)
		return prefix(delta.number < 0 ? "-" : "+",
			      mx_format_rounded(type, ABS(delta.number)));
	return prefix(delta.real >= 0 ? "+" : "", round_cell(type, delta));
}

MxNumeral mx_format_shown(const MxTable *table, size_t row, size_t index)
{
	const MxColumn *column = mx_table_column(table, index);
	MxCell cell = mx_table_cell(table, row, index + column->shown);
	MxDimension dimension = column->dimension == MX_IN_THAT_OF_ROW
					? mx_table_style(table, row)->dimension
					: column->dimension;

	if (mx_table_is_blank(table, row, index))
		return (MxNumeral){ "" };
	if (dimension && column->shown != MX_PART_RATIO)
		return prefix(column->shown == MX_PART_DELTA && cell.real >= 0 ? "+" : "",
			      mx_format_amount(dimension, cell.real));
	if (column->shown == MX_PART_VALUE)
		return round_cell(column->type, cell);
	if (column->shown == MX_PART_DELTA)
		return spell_delta(column->type, cell);
	if (isfinite(cell.real))
		return prefix("x ", round_cell(MX_COLUMN_REAL, cell));
	if (column->type != MX_COLUMN_REAL && mx_table_cell(table, row, index).number)
		return (MxNumeral){ "new" };
	return (MxNumeral){ "-" };
}

MxNumeral mx_format_share(const MxTable *table, size_t row, size_t index)
{
	int64_t number = mx_table_cell(table, row, index).number;

	if (mx_table_is_blank(table, row, index) || number == MX_NO_NUMBER)
		return (MxNumeral){ "" };
	return number ? mx_format_percent(number, mx_table_column(table, index)->total)
		      : (MxNumeral){ "0.  " };
}

const char *mx_format_unit(const MxColumn *column)
{
	if (column->shown != MX_PART_VALUE)
		return column->shown == MX_PART_DELTA ? "delta" : "ratio";
	return column->type == MX_COLUMN_SECONDS ? "sec." : "";
}

MxNumeral mx_format_percent(int64_t part, int64_t total)
{
	return spell(total ? (int64_t)(((__int128)part * 10000 + total / 2) / total) : 0, 2);
}

size_t mx_text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = *text > 0 ? (gunichar)*text : g_utf8_get_char(text);

		if (c == '\033' && strchr(text, 'm'))
			text = strchr(text, 'm');
		else
			width += c < 0x80                   ? 1
				 : g_unichar_iszerowidth(c) ? 0
							    : 1 + g_unichar_iswide(c);
	}
	return width;
}

void mx_append_printable(GString *line, const char *text)
{
	g_autofree char *printable = mx_text_printable(text);

	g_string_append(line, printable);
}

void mx_pad_to(GString *line, size_t width)
{
	for (size_t have = mx_text_width(line->str); have < width; have++)
		g_string_append_c(line, ' ');
}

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

MxNumeral mx_format_duration(int64_t duration)
{
	return mx_format_amount(MX_IN_SECONDS, mx_seconds(duration));
}
