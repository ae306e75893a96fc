#include "display/symbol/ranges.h"

/* Of the ranges that hold @address, the one that starts last; of those, the one added last. */
static const MxRange *find_naively(const MxRanges *ranges, uint64_t address)
{
	const MxRange *found = NULL;

	for (guint i = 0; i < ranges->len; i++) {
		const MxRange *range = mx_ranges_at(ranges, i);

		if (range->start <= address && address < range->end &&
		    (!found || range->start >= found->start))
			found = range;
	}
	return found;
}

static void compare_with_naive_search(int count, unsigned shift)
{
	g_autoptr(MxRanges) ranges = mx_ranges_new();
	int span = 20 * count + 1;

	for (int i = 0; i < count; i++) {
		uint64_t start = g_test_rand_int_range(0, span);
		uint64_t size = g_test_rand_int_range(0, i % 100 ? 20 : 500);

		mx_ranges_add(ranges, start << shift, (start + size) << shift, i + 1);
	}
	g_autoptr(MxRanges) unsorted = g_array_copy(ranges);

	mx_ranges_sort(ranges);
	for (int i = 0; i < 2000; i++) {
		uint64_t address = (uint64_t)g_test_rand_int_range(0, span) << shift;
		const MxRange *found = mx_ranges_find(ranges, address);
		const MxRange *expected = find_naively(unsorted, address);

		g_assert_cmpuint(found ? found->value : 0, ==, expected ? expected->value : 0);
	}
}

static void test_find(void)
{
	for (int count = 0; count < 5000; count = 8 * count + 1)
		for (unsigned shift = 0; shift < 48; shift += 15)
			compare_with_naive_search(count, shift);
}

static void test_gap(void)
{
	g_autoptr(MxRanges) ranges = mx_ranges_new();
	MxRange gap = { .end = 1000 };

	mx_ranges_add(ranges, 70, 80, 0);
	mx_ranges_add(ranges, 10, 50, 0);
	mx_ranges_add(ranges, 20, 30, 0);
	mx_ranges_sort(ranges);
	mx_ranges_narrow_gap(ranges, 60, &gap);
	g_assert_cmpuint(gap.start, ==, 50);
	g_assert_cmpuint(gap.end, ==, 70);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/ranges/find", test_find);
	g_test_add_func("/ranges/gap", test_gap);
	return g_test_run();
}
