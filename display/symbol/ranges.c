#include "display/symbol/ranges.h"

#include <string.h>

#include "common/base/array.h"

#define DIGIT_BITS 13
#define DIGITS (1U << DIGIT_BITS)

MxRanges *mx_ranges_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(MxRange));
}

void mx_ranges_add(MxRanges *ranges, uint64_t start, uint64_t end, uint64_t value)
{
	MxRange range = { .start = start, .end = end, .value = value };

	g_array_append_val(ranges, range);
}

static void sort_by_digit(const MxRange *from, MxRange *to, guint count, unsigned shift)
{
	guint next[DIGITS + 1] = { 0 };

	for (guint i = 0; i < count; i++)
		next[(from[i].start >> shift) % DIGITS + 1]++;
	for (guint digit = 1; digit < DIGITS; digit++)
		next[digit] += next[digit - 1];
	for (guint i = 0; i < count; i++)
		to[next[(from[i].start >> shift) % DIGITS]++] = from[i];
}

/* Comparing would take most of the time that a large symbol table needs. */
static void radix_sort(MxRange *home, guint count)
{
	g_autofree MxRange *spare = g_new(MxRange, count);
	MxRange *sorted = home;
	uint64_t varying = 0;

	for (guint i = 0; i < count; i++)
		varying |= home[i].start ^ home[0].start;
	for (unsigned shift = 0; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
		MxRange *other = sorted == home ? spare : home;

		sort_by_digit(sorted, other, count, shift);
		sorted = other;
	}
	if (sorted != home)
		memcpy(home, sorted, count * sizeof(*home));
}

static int compare_starts(const void *a, const void *b)
{
	uint64_t first = ((const MxRange *)a)->start, second = ((const MxRange *)b)->start;

	return MX_COMPARE(first, second);
}

void mx_ranges_sort(MxRanges *ranges)
{
	uint64_t reach = 0;

	if (ranges->len < DIGITS / 8)
		g_array_sort(ranges, compare_starts);
	else
		radix_sort(mx_ranges_at(ranges, 0), ranges->len);
	for (guint i = 0; i < ranges->len; i++) {
		MxRange *range = mx_ranges_at(ranges, i);

		range->reach = reach = MAX(reach, range->end);
	}
}

guint mx_ranges_count_up_to(const MxRanges *ranges, uint64_t address)
{
	return MX_BISECT(i, ranges->len, mx_ranges_at(ranges, i)->start <= address);
}

const MxRange *mx_ranges_find(const MxRanges *ranges, uint64_t address)
{
	for (guint i = mx_ranges_count_up_to(ranges, address); i--;) {
		const MxRange *range = mx_ranges_at(ranges, i);

		if (range->reach <= address)
			break;
		if (range->end > address)
			return range;
	}
	return NULL;
}

void mx_ranges_narrow_gap(const MxRanges *ranges, uint64_t address, MxRange *gap)
{
	guint below = mx_ranges_count_up_to(ranges, address);

	if (below)
		gap->start = MAX(gap->start, mx_ranges_at(ranges, below - 1)->reach);
	if (below < ranges->len)
		gap->end = MIN(gap->end, mx_ranges_at(ranges, below)->start);
}
