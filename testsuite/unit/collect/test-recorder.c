/* The recorder's pace and a process's mappings. */
#include "collect/recorder/backpressure.h"
#include "collect/walk/target/space.h"
#include "common/base/units.h"

static int64_t play(MxBackpressure *backpressure, int64_t time, int rounds, int64_t length)
{
	for (int i = 0; i < rounds; i++, time += MAX(length, 5 * MX_MILLISECOND))
		mx_backpressure_update(backpressure, time, time + length);
	return time;
}

static void test_backpressure(void)
{
	MxBackpressure backpressure = { .capacity = 200 * MX_MILLISECOND, .stride = 1 };
	int64_t time = play(&backpressure, 0, 1, 150 * MX_MILLISECOND);

	time = play(&backpressure, time, 10, MX_MILLISECOND);
	g_assert_cmpuint(backpressure.stride, ==, 1);
	time = play(&backpressure, time, 6, 60 * MX_MILLISECOND);
	g_assert_cmpuint(backpressure.stride, ==, 4);
	time = play(&backpressure, time, 100, 20 * MX_MILLISECOND);
	g_assert_cmpuint(backpressure.stride, ==, 4);
	play(&backpressure, time, 200, MX_MILLISECOND);
	g_assert_cmpuint(backpressure.stride, ==, 1);
}

static void map(MxSpace *space, uint64_t start, uint64_t end, MxMappedObject *object)
{
	object->users++;
	mx_space_map(space, (MxMapping){ .start = start, .end = end, .object = object }, 0);
}

static void test_overlapping_mappings(void)
{
	static MxStream *loadmap;
	MxMappedObject old = { .path = "old" }, new = { .path = "new" };
	MxSpace *parent = mx_space_new(loadmap = mx_stream_new(NULL, "", "loadmap")),
		*child = mx_space_new(loadmap);

	map(parent, 0x1000, 0x9000, &old);
	mx_space_inherit(child, parent, 0);
	map(parent, 0x3000, 0x5000, &new);
	g_assert_true(mx_space_find(parent, 0x2fff)->object == &old);
	g_assert_true(mx_space_find(parent, 0x3000)->object == &new);
	g_assert_true(mx_space_find(parent, 0x5000)->object == &old);
	g_assert_cmpuint(mx_space_find(parent, 0x5000)->offset, ==, 0x4000);
	g_assert_null(mx_space_find(parent, 0x9000));
	g_assert_true(mx_space_find(child, 0x3000)->object == &old);
	mx_space_free(parent);
	g_assert_cmpuint(old.users, ==, 1);
	mx_space_free(child);
	g_assert_cmpuint(old.users + new.users, ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/recorder/pace", test_backpressure);
	g_test_add_func("/recorder/overlapping-mappings", test_overlapping_mappings);
	return g_test_run();
}
