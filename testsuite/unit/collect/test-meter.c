/* No software event takes turns, so scaling is tested on readings that are made up. */
#include "collect/probe/counters/meter.h"

static void test_whole(void)
{
	MxMeter meter = { 0 };

	g_assert_cmpint(mx_meter_sample(&meter, 100), ==, 100);
	mx_meter_update(&meter, (MxReading){ .count = 130, .running = 1000 }, 0);
	g_assert_cmpint(mx_meter_rest(&meter), ==, 30);
	g_assert_cmpint(mx_meter_rest(&meter), ==, 0);
}

static void test_turns(void)
{
	MxMeter meter = { 0 };

	g_assert_cmpint(mx_meter_sample(&meter, 100), ==, 100);
	mx_meter_update(&meter, (MxReading){ .count = 100, .running = 250 }, 1000);
	g_assert_cmpint(mx_meter_sample(&meter, 100), ==, 400);
	mx_meter_update(&meter, (MxReading){ .count = 250, .running = 500 }, 2000);
	g_assert_cmpint(mx_meter_rest(&meter), ==, 250 * 4 - 500);
}

static void test_no_turn(void)
{
	MxMeter meter = { 0 };

	mx_meter_update(&meter, (MxReading){ 0 }, 1000);
	g_assert_cmpint(mx_meter_rest(&meter), ==, 0);
	g_assert_cmpint(mx_meter_sample(&meter, 100), ==, 100);
	g_assert_cmpint(mx_meter_rest(&meter), ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/meter/whole", test_whole);
	g_test_add_func("/meter/turns", test_turns);
	g_test_add_func("/meter/no-turn", test_no_turn);
	return g_test_run();
}
