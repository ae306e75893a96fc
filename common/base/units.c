#include "common/base/units.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

const MxUnit mx_time_units[] = {
	{ "", MX_SECOND },        { "ns", 1 },        { "us", MX_MICROSECOND },
	{ "ms", MX_MILLISECOND }, { "s", MX_SECOND }, { "m", MX_MINUTE },
	{ "min", MX_MINUTE },     { "h", MX_HOUR },   { NULL, 0 },
};

bool mx_parse_quantity(const char *text, const MxUnit *units, int64_t *value)
{
	size_t length = strspn(text, G_CSET_DIGITS ".");
	char *end;
	/* A long double holds every 63-bit count of nanoseconds exactly. */
	long double number = strtold(text, &end);

	if (!length || end != text + length)
		return false;
	for (; units->suffix; units++) {
		long double rounded = number * units->size + 0.5L;

		if (!g_ascii_strcasecmp(end, units->suffix) && rounded < INT64_MAX) {
			*value = (int64_t)rounded;
			return true;
		}
	}
	return false;
}
