#include "display/analysis/noise.h"

#include <math.h>

/* The chance of any false mark among rows that share no samples. Each row gets its share of it. */
#define RISK 0.02

/* One row on one side. */
typedef struct {
	double shown;     /* its weight */
	double sampled;   /* the part of that which samples saw */
	double corrected; /* that, with its proportion of what none saw */
	double grain;     /* the variance that each unit of weight brings: the weight of a sample */
	double total;     /* sampled, in all rows */
	double frame;
} Measure;

static double grain_of(const MxSides *sides, const int64_t *weights, unsigned at, unsigned event)
{
	double sampled = (double)weights[mx_sides_sampled(sides) + at];
	double squares = (double)weights[mx_sides_squares(sides) + at];

	return sampled > 0 ? squares * sides->square_units[event] / sampled : 0;
}

static Measure measure(const MxTally *tally, const int64_t *weights, unsigned side, unsigned event)
{
	const MxSides *sides = &tally->sides;
	const int64_t *totals = mx_tally_total(tally, 0);
	unsigned at = mx_tally_index(tally, side, event);
	Measure row = {
		.shown = (double)weights[at],
		.sampled = (double)weights[mx_sides_sampled(sides) + at],
		/* A row without samples on this side would have had the usual ones. */
		.grain = MAX(grain_of(sides, weights, at, event),
			     grain_of(sides, totals, at, event)),
		.total = (double)totals[mx_sides_sampled(sides) + at],
		.frame = (double)sides->frames[at],
	};

	row.corrected = row.total > 0 ? row.sampled * (double)totals[at] / row.total : 0;
	return row;
}

/* Whether chance gives a deviation of @excess, in either direction, less often than @risk. */
static bool is_rare(double excess, double variance, double risk)
{
	return excess > 0 && (variance <= 0 || erfc(excess / sqrt(2 * variance)) < risk);
}

/* A machine that is faster or slower as a whole leaves shares as they are. */
static bool share_moved(const Measure *a, const Measure *b, double direction, double risk)
{
	double share = (a->sampled + b->sampled) / (a->total + b->total);
	double step = a->grain / a->total + b->grain / b->total;
	double change = direction * (b->sampled / b->total - a->sampled / a->total);

	return is_rare(change - step / 2, share * (1 - share) * step, risk);
}

bool mx_difference_is_significant(const MxTally *tally, const int64_t *weights, unsigned side,
				  unsigned event)
{
	if (side == 0)
		return false;

	Measure a = measure(tally, weights, 0, event), b = measure(tally, weights, side, event);

	if (a.total <= 0 || b.total <= 0 || a.sampled + b.sampled <= 0)
		return false;

	double direction = b.shown > a.shown ? 1 : -1;
	/* Time that moved into or out of <Unsampled> is no change. */
	double change =
		MIN(direction * (b.shown - a.shown), direction * (b.corrected - a.corrected));
	double mean = (a.corrected + b.corrected) / 2;
	double drift = tally->sides.noise * mean;
	/* The frame was measured, so the more of it a row has, the less is left to chance. */
	double variance = (a.grain + b.grain) * mean * MAX(1 - 2 * mean / (a.frame + b.frame), 0);
	double excess = change - (a.grain + b.grain) / 2;
	double risk = RISK * (a.sampled + b.sampled) / (a.total + b.total);

	return change > drift && is_rare(excess, variance, risk) &&
	       (is_rare(excess, variance + drift * drift, risk) ||
		share_moved(&a, &b, direction, risk));
}
