/* No software event takes turns, so scaling is tested on readings that are made up. */
#include "collect/probe/counters/meter.h"
#include "collect/probe/counters/throttle.h"

#define TICK 4000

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

static void test_missed(void)
{
	MxMeter meter = { 0 };

	mx_meter_update(&meter, (MxReading){ .count = 130, .running = 500 }, 1000);
	g_assert_cmpint(mx_meter_sample(&meter, 100), ==, 200);
	g_assert_cmpint(mx_meter_miss(&meter, 300), ==, 600);
	g_assert_cmpint(mx_meter_sample(&meter, 10), ==, 20);
	g_assert_cmpint(mx_meter_rest(&meter), ==, 40);
}

/* Samples come @gap apart, and the kernel reports the stop before the last of them. */
static void throttle_burst(MxThrottle *throttle, int64_t start, int64_t gap, int64_t end)
{
	for (int64_t time = start; time < end; time += gap)
		mx_throttle_sample(throttle, time);
	mx_throttle_stop(throttle, end);
	mx_throttle_sample(throttle, end);
}

static void test_throttle(void)
{
	MxThrottle throttle = { 0 };

	/* Neither a slow phase before nor the stops themselves lower the rate. */
	for (int64_t time = 1000; time < 100000; time += 1000)
		mx_throttle_sample(&throttle, time);
	for (int64_t time = 100000; time < 120000; time += TICK) {
		throttle_burst(&throttle, time, 10, time + 100);
		g_assert_cmpfloat(mx_throttle_end(&throttle, time + TICK, TICK), ==, 390);
	}
}

static void test_throttle_and_sleep(void)
{
	MxThrottle throttle = { 0 };

	throttle_burst(&throttle, 1000, 10, 2000);
	g_assert_cmpfloat(mx_throttle_end(&throttle, 2050, TICK), ==, 5);
	g_assert_cmpfloat(mx_throttle_end(&throttle, 900000, TICK), ==, 0);
	throttle_burst(&throttle, 901000, 10, 902000);
	g_assert_cmpfloat(mx_throttle_end(&throttle, 9000000, TICK), ==, 400);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/meter/whole", test_whole);
	g_test_add_func("/meter/turns", test_turns);
	g_test_add_func("/meter/no-turn", test_no_turn);
	g_test_add_func("/meter/missed", test_missed);
	g_test_add_func("/meter/throttle", test_throttle);
	g_test_add_func("/meter/throttle-and-sleep", test_throttle_and_sleep);
	return g_test_run();
}
