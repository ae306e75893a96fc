#include "display/analysis/changes.h"

#define PER_BIN 10
#define MIN_BINS 20

/* Classes 1 to @WIDE are children of the root, and each has @WIDE children. */
#define WIDE 20
#define CHILD(parent, n) (WIDE + ((parent)-1) * WIDE + 1 + (n))

typedef struct {
	GArray *observations;
	GRand *random;
} Fixture;

static void set_up(Fixture *self, G_GNUC_UNUSED const void *data)
{
	self->observations = g_array_new(FALSE, FALSE, sizeof(MxObservation));
	self->random = g_rand_new_with_seed(7);
}

static void tear_down(Fixture *self, G_GNUC_UNUSED const void *data)
{
	g_array_unref(self->observations);
	g_rand_free(self->random);
}

static void observe(Fixture *self, uint32_t class, unsigned tier)
{
	MxObservation observation = { self->observations->len % PER_BIN, class, tier };

	g_array_append_val(self->observations, observation);
}

/* Each of @count observations is in class @a with the chance @share, and else in @b. */
static void mix(Fixture *self, unsigned count, uint32_t a, double share, uint32_t b, unsigned tier)
{
	while (count--)
		observe(self, g_rand_double(self->random) < share ? a : b, tier);
}

static void scatter(Fixture *self, unsigned count, uint32_t parent)
{
	while (count--)
		observe(self, CHILD(parent, g_rand_int_range(self->random, 0, WIDE)), 0);
}

static void expect(Fixture *self, const size_t *expected, size_t count, size_t tolerance)
{
	size_t bins = self->observations->len / PER_BIN;
	g_autofree size_t *starts = g_new(size_t, bins + 1);
	g_autoptr(MxTree) classes = mx_tree_new();

	for (uint32_t parent = 0; parent <= WIDE; parent++)
		for (uint32_t i = 0; i < WIDE; i++)
			mx_tree_child(classes, parent, i);
	for (size_t i = 0; i <= bins; i++)
		starts[i] = i * PER_BIN;

	MxObservationSeries series = { classes,  (MxObservation *)self->observations->data,
				       starts,   bins,
				       MIN_BINS, 100 };
	g_autoptr(GArray) changes = mx_changes_find(&series, NULL, NULL);

	g_assert_cmpuint(changes->len, ==, count);
	for (size_t i = 0; i < count; i++) {
		g_assert_cmpuint(g_array_index(changes, size_t, i), >=, expected[i] - tolerance);
		g_assert_cmpuint(g_array_index(changes, size_t, i), <=, expected[i] + tolerance);
	}
}

static void test_nothing(Fixture *self, G_GNUC_UNUSED const void *data)
{
	expect(self, NULL, 0, 0);
}

static void test_clean_changes(Fixture *self, G_GNUC_UNUSED const void *data)
{
	mix(self, 5003, 1, 1, 1, 0);
	mix(self, 254, 2, 1, 2, 0);
	mix(self, 4743, 1, 1, 1, 0);
	expect(self, (size_t[]){ 5003, 5257 }, 2, 0);
}

static void test_shifting_shares(Fixture *self, G_GNUC_UNUSED const void *data)
{
	mix(self, 1000, 1, 0.8, 2, 0);
	mix(self, 1000, 1, 0.2, 2, 0);
	mix(self, 1000, 3, 0.3, 2, 0);
	expect(self, (size_t[]){ 1000, 2000 }, 2, 20);
}

static void test_flat_profiles(Fixture *self, G_GNUC_UNUSED const void *data)
{
	scatter(self, 3005, 1);
	scatter(self, 300, 2);
	scatter(self, 695, 3);
	expect(self, (size_t[]){ 3005, 3305 }, 2, 2);
}

static void test_long_and_steady(Fixture *self, G_GNUC_UNUSED const void *data)
{
	for (int i = 0; i < 160000; i++)
		scatter(self, 1, g_rand_int_range(self->random, 1, WIDE + 1));
	expect(self, NULL, 0, 0);
}

static void test_fast_alternation(Fixture *self, G_GNUC_UNUSED const void *data)
{
	for (int i = 0; i < 200; i++)
		scatter(self, g_rand_int_range(self->random, 20, 150), 1 + i % 2);
	expect(self, NULL, 0, 0);
}

static void test_warming(Fixture *self, G_GNUC_UNUSED const void *data)
{
	mix(self, 500, 1, 0.2, CHILD(1, 0), MX_CHANGE_INTERPRETED);
	mix(self, 500, 1, 0.5, CHILD(1, 0), MX_CHANGE_BASELINE);
	mix(self, 2000, 1, 1, CHILD(1, 0), MX_CHANGE_OPTIMIZED);
	mix(self, 1000, 2, 1, 2, MX_CHANGE_INTERPRETED);
	expect(self, (size_t[]){ 3000 }, 1, 0);
}

static void test_cold_start(Fixture *self, G_GNUC_UNUSED const void *data)
{
	mix(self, 250, 1, 1, 1, MX_CHANGE_INTERPRETED);
	mix(self, 1000, 2, 1, 2, MX_CHANGE_OPTIMIZED);
	mix(self, 250, 3, 1, 3, MX_CHANGE_OPTIMIZED);
	expect(self, (size_t[]){ 1250 }, 1, 0);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *path;
		void (*run)(Fixture *self, const void *data);
	} tests[] = {
		{ "/changes/nothing", test_nothing },
		{ "/changes/clean", test_clean_changes },
		{ "/changes/shifting-shares", test_shifting_shares },
		{ "/changes/flat-profiles", test_flat_profiles },
		{ "/changes/long-and-steady", test_long_and_steady },
		{ "/changes/fast-alternation", test_fast_alternation },
		{ "/changes/warming", test_warming },
		{ "/changes/cold-start", test_cold_start },
	};

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
		g_test_add(tests[i].path, Fixture, NULL, set_up, tests[i].run, tear_down);
	return g_test_run();
}
