/* The marks of comparisons, on simulated runs in which every sample falls at random. */
#include <math.h>

#include "display/analysis/noise.h"

#define ROWS 200
#define TRIALS 1000
#define SEED 5

typedef struct {
	int samples;
	int weight;    /* of most samples */
	int heavy;     /* one in 20 has this many times that weight */
	double speed;  /* times by which everything takes longer */
	double growth; /* times by which the first row does */
} Run;

/* Rows have shares of 1, 1/2, 1/3 and so on. The first has 17 %. */
static void simulate(GRand *random, const Run *run, MxTally *tally, unsigned side)
{
	double ends[ROWS], sum = 0;

	for (int i = 0; i < ROWS; i++)
		ends[i] = sum += i ? 1.0 / (i + 1) : run->growth;
	for (long i = lround(run->samples * run->speed * sum / (sum - run->growth + 1)); i; i--) {
		double at = g_rand_double(random) * sum;
		int64_t weight =
			(int64_t)run->weight * (g_rand_int_range(random, 0, 20) ? 1 : run->heavy);
		uint32_t row = 0;

		while (ends[row] < at)
			row++;
		for (int whole = 0; whole < 2; whole++) {
			int64_t *weights = mx_tally_total(tally, whole ? 0 : row + 1);

			weights[side] += weight;
			weights[mx_sides_sampled(&tally->sides) + side] += weight;
			weights[mx_sides_squares(&tally->sides) + side] += weight * weight;
		}
		tally->sides.frames[side] += weight;
	}
}

/* The percentage of trials with a mark in rows @first to @last, from 1. */
static double marked(Run a, Run b, uint32_t first, uint32_t last)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	int count = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		MxTally tally = {
			.sides = { .count = 2, .events = 1, .noise = 0.05, .square_units = { 1 } }
		};
		bool any = false;

		tally.events = mx_sides_width(&tally.sides);

		g_autofree int64_t *totals = g_new0(int64_t, (size_t)(ROWS + 1) * tally.events);

		tally.totals = totals;
		simulate(random, &a, &tally, 0);
		simulate(random, &b, &tally, 1);
		for (uint32_t row = first; row <= last; row++)
			any |= mx_difference_is_significant(&tally, mx_tally_total(&tally, row), 1,
							    0);
		count += any;
	}
	g_test_message("marked in %.1f %% of trials", 100.0 * count / TRIALS);
	return 100.0 * count / TRIALS;
}

static const Run plain = { 2000, 1, 1, 1, 1 };

static void test_unchanged(void)
{
	g_assert_cmpfloat(marked(plain, plain, 1, ROWS), <=, 2);
}

static void test_unequal_weights(void)
{
	Run uneven = { 2000, 1, 20, 1, 1 };

	g_assert_cmpfloat(marked(uneven, uneven, 1, ROWS), <=, 2);
}

static void test_unequal_intervals(void)
{
	Run coarse = { 200, 10, 1, 1, 1 };

	g_assert_cmpfloat(marked(coarse, plain, 1, ROWS), <=, 2);
}

static void test_slower_machine(void)
{
	Run slow = { 2000, 1, 1, 1.05, 1 };

	g_assert_cmpfloat(marked(plain, slow, 1, ROWS), <=, 2);
}

/* The first row has 1,500 samples. */
static void test_growth(void)
{
	Run before = { 8800, 1, 1, 1, 1 }, after = { 8800, 1, 1, 1, 1.2 };

	g_assert_cmpfloat(marked(before, after, 1, 1), >=, 95);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/noise/unchanged", test_unchanged);
	g_test_add_func("/noise/unequal-weights", test_unequal_weights);
	g_test_add_func("/noise/unequal-intervals", test_unequal_intervals);
	g_test_add_func("/noise/slower-machine", test_slower_machine);
	g_test_add_func("/noise/growth", test_growth);
	return g_test_run();
}
