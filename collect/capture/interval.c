#include "collect/capture/interval.h"

#include <glib.h>
#include <math.h>

#include "common/base/units.h"

#define CANDIDATES 500
#define MOST_LENGTHENING 0.05
#define MAX_DENOMINATOR 12

/* Samples keep to a few phases of a period if few of them make nearly a whole number of periods. */
static double distance_from_period(double interval, double period)
{
	double least = 1;

	for (int count = 1; count <= MAX_DENOMINATOR; count++) {
		double periods = count * interval / period;

		if (periods > 0.5)
			least = MIN(least, count * fabs(periods - round(periods)));
	}
	return least;
}

static double distance_from_periods(double interval, double wanted)
{
	/* Of timers, and of frames at 60, 30 and 120 a second. */
	static const double digits[] = { 1, 2, 2.5, 4, 5, 10 / 6.0, 10 / 3.0, 25 / 3.0 };
	double least = distance_from_period(interval, wanted);

	for (int64_t scale = 10 * MX_MICROSECOND; scale <= MX_SECOND; scale *= 10)
		for (size_t i = 0; i < G_N_ELEMENTS(digits); i++)
			if (digits[i] * (double)scale * 20 >= wanted)
				least = MIN(least, distance_from_period(interval,
									digits[i] * (double)scale));
	return least;
}

int64_t mx_interval_avoid_aliasing(int64_t wanted)
{
	double best = (double)wanted, farthest = 0;

	for (int i = 1; wanted && i <= CANDIDATES; i++) {
		double interval = (double)wanted * (1 + MOST_LENGTHENING * i / CANDIDATES);
		double distance = distance_from_periods(interval, (double)wanted);

		if (distance > farthest) {
			farthest = distance;
			best = interval;
		}
	}
	return (int64_t)best;
}
