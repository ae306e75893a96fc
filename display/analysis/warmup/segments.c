#include "display/analysis/warmup/segments.h"

#include <glib.h>
#include <math.h>

#include "common/base/array.h"

#define PENALTY 15
/* Without a floor, a segment of equal points would be infinitely likely. */
#define LEAST_VARIANCE 1e-4
#define NEIGHBOURS 2
#define OUTLIER_DEVIATIONS 4
/* Parts of the whole time: the end that sets the final speed; a steady state; an earlier one. */
#define FINAL_PART 5
#define STEADY_PART 4
#define PLATEAU_PART 10
/* A stretch at another speed cancels one this many times as long. */
#define EXCURSION_WEIGHT 2

typedef struct {
	MxPointRange points;
	double mean, error;
	int64_t length;
} Segment;

typedef struct {
	const MxSpeedPoint *points;
	size_t count;
	int64_t end;
	double sums[MX_MAX_SPEED_POINTS + 1], squares[MX_MAX_SPEED_POINTS + 1];
	Segment segments[MX_MAX_SPEED_POINTS];
	size_t segment_count;
	double level, tolerance;
} Series;

static int compare_values(const void *a, const void *b)
{
	return MX_COMPARE(*(const double *)a, *(const double *)b);
}

static double median(double *values, size_t count)
{
	qsort(values, count, sizeof(double), compare_values);
	return values[(count - 1) / 2];
}

static double local_median(const Series *series, size_t index)
{
	size_t reach = MIN(index, NEIGHBOURS), count = 0;
	/* The first points may well be slower than all others. The last are no more than a sign. */
	size_t last = MIN(index + reach, series->count - 1);
	double values[2 * NEIGHBOURS + 1];

	for (size_t i = last - 2 * reach; i <= last; i++)
		values[count++] = series->points[i].value;
	return median(values, count);
}

/* A point that stands out from its neighbours, as for a collection, takes their value. */
static void sum_without_outliers(Series *series)
{
	double steps[MX_MAX_SPEED_POINTS] = { 0 };

	for (size_t i = 1; i < series->count; i++)
		steps[i] = fabs(series->points[i].value - series->points[i - 1].value);

	/* Of normal values, the median step is about one deviation. */
	double bound = OUTLIER_DEVIATIONS * median(steps, series->count);

	for (size_t i = 0; i < series->count; i++) {
		double value = series->points[i].value;
		double usual = series->count > 2 * NEIGHBOURS ? local_median(series, i) : value;

		value = (fabs(value - usual) > bound ? usual : value) - series->points[0].value;
		series->sums[i + 1] = series->sums[i] + value;
		series->squares[i + 1] = series->squares[i] + value * value;
	}
}

static double mean_of(const Series *series, size_t first, size_t last)
{
	return (series->sums[last] - series->sums[first]) / (double)(last - first);
}

static double variance_of(const Series *series, size_t first, size_t last)
{
	return MAX((series->squares[last] - series->squares[first]) / (double)(last - first) -
			   pow(mean_of(series, first, last), 2),
		   0);
}

static int64_t time_at(const Series *series, size_t index)
{
	return index < series->count ? series->points[index].start : series->end;
}

static int64_t final_start(const Series *series)
{
	return series->end - (series->end - series->points[0].start) / FINAL_PART;
}

static Segment describe(const Series *series, size_t first, size_t last)
{
	int64_t start = time_at(series, first), end = time_at(series, last);

	return (Segment){ { first, last },
			  mean_of(series, first, last),
			  sqrt(variance_of(series, first, last) / (double)(last - first)),
			  end - start };
}

/* The cuts with the best penalised likelihood. PELT finds the same, faster on long series. */
static void cut(Series *series)
{
	double costs[MX_MAX_SPEED_POINTS + 1] = { 0 },
					   penalty = PENALTY * log((double)series->count);
	size_t starts[MX_MAX_SPEED_POINTS + 1] = { 0 };

	for (size_t last = 1; last <= series->count; last++) {
		costs[last] = INFINITY;
		for (size_t first = 0; first < last; first++) {
			double cost =
				costs[first] + penalty +
				(double)(last - first) *
					log(variance_of(series, first, last) + LEAST_VARIANCE);

			if (cost < costs[last]) {
				costs[last] = cost;
				starts[last] = first;
			}
		}
	}
	for (size_t last = series->count; last; last = starts[last])
		series->segment_count++;
	for (size_t last = series->count, i = series->segment_count; last; last = starts[last])
		series->segments[--i] = describe(series, starts[last], last);
}

/* Of the segments' means, over the time between @from and @to. */
static double median_between(const Series *series, int64_t from, int64_t to)
{
	const Segment *end = series->segments + series->segment_count;
	double least = INFINITY;

	for (const Segment *segment = series->segments; segment < end; segment++) {
		int64_t as_fast = 0;

		for (const Segment *other = series->segments; other < end; other++)
			if (other->mean <= segment->mean)
				as_fast +=
					MAX(MIN(time_at(series, other->points.last), to) -
						    MAX(time_at(series, other->points.first), from),
					    0);
		if (2 * as_fast >= to - from)
			least = MIN(least, segment->mean);
	}
	return least;
}

static void find_level(Series *series, double noise)
{
	int64_t from = final_start(series);
	size_t first = MX_BISECT(i, series->count - 1, time_at(series, i + 1) <= from);

	series->level = median_between(series, from, series->end);
	series->tolerance = MAX(log1p(noise), sqrt(variance_of(series, first, series->count)));
}

/* -1 if @segment is faster than the end, 1 if it is slower, else 0. */
static int relate(const Series *series, const Segment *segment)
{
	double difference = segment->mean - series->level;

	return fabs(difference) <= series->tolerance + 2 * segment->error
		       ? 0
		       : MX_COMPARE(difference, 0);
}

/* The run of segments before @limit that most nearly has only @relation. The latest of equals. */
static MxPointRange best_stretch(const Series *series, size_t limit, int relation, bool reaches_end)
{
	MxPointRange best = { 0 };
	int64_t most = 0, score = 0;
	size_t last = 0;

	for (size_t i = series->segment_count; i--;) {
		const Segment *segment = &series->segments[i];
		bool fits = relate(series, segment) == relation;

		if (segment->points.last > limit || (!last && !fits))
			continue;
		last = last ?: segment->points.last;
		score += fits ? segment->length : -EXCURSION_WEIGHT * segment->length;
		if (fits && score >= most) {
			most = score;
			best = (MxPointRange){ segment->points.first, last };
		} else if (score < 0 && !reaches_end) {
			score = 0;
			last = 0;
		}
	}
	return best;
}

static int64_t length_of(const Series *series, MxPointRange range)
{
	return time_at(series, range.last) - time_at(series, range.first);
}

/*
 * A slowdown may come in steps. Of the segments in @faster, the plateau has those that are nearer
 * to its usual speed than to the final one.
 */
static MxPointRange narrow_to_plateau(Series *series, MxPointRange faster)
{
	double usual = fmin(series->level, median_between(series, time_at(series, faster.first),
							  time_at(series, faster.last)));

	series->tolerance = MAX(series->tolerance, (series->level - usual) / 2);

	MxPointRange plateau = best_stretch(series, faster.last, -1, false);

	return plateau.last ? plateau : faster;
}

/* A slow drift may be too small a change anywhere to be cut. Then a line explains most of it. */
static bool drifts(const Series *series, MxPointRange range)
{
	double count = (double)(range.last - range.first), covariance = 0;

	for (size_t i = range.first; i < range.last; i++)
		covariance += mean_of(series, i, i + 1) *
			      ((double)(i - range.first) - (count - 1) / 2) / count;

	double slope = count > 1 ? covariance * 12 / (count * count - 1) : 0;

	return fabs(slope) * (count - 1) > 2 * series->tolerance &&
	       slope * covariance > variance_of(series, range.first, range.last) / 2;
}

MxSettling mx_settling_find(const MxSpeedPoint *points, size_t count, int64_t end, double noise)
{
	g_autofree Series *series = g_new0(Series, 1);
	int64_t whole = end - points[0].start;
	MxSettling settling;

	series->points = points;
	series->count = count;
	series->end = end;
	sum_without_outliers(series);
	cut(series);
	find_level(series, noise);
	settling.steady = best_stretch(series, count, 0, true);
	settling.counts = length_of(series, settling.steady) >= whole / STEADY_PART &&
			  !drifts(series, settling.steady);
	settling.faster = best_stretch(series, settling.steady.first, -1, false);
	settling.faster = length_of(series, settling.faster) < whole / PLATEAU_PART
				  ? (MxPointRange){ 0 }
				  : narrow_to_plateau(series, settling.faster);
	return settling;
}
