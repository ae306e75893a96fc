#include "display/render/format.h"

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

MxNumeral mx_format_percent(int64_t part, int64_t total)
{
	return spell(total ? (int64_t)(((__int128)part * 10000 + total / 2) / total) : 0, 2);
}

size_t mx_text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = *text > 0 ? (gunichar)*text : g_utf8_get_char(text);

		width += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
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
