#include "display/analysis/changes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Segments differ if some class's share moves by this much, */
#define MIN_SHIFT 0.4
/* or if one with this share starts or stops, which is to grow or shrink by this factor. */
#define MIN_NEW_SHARE 0.2
#define NEW_FACTOR 20
/* A difference of fewer standard errors is chance. */
#define MIN_ERRORS 5
/* If this share moves to another tier, the JIT may be all that has changed. */
#define MIN_TIER_SHIFT 0.3
/* Cold code beside compiled code, as when classes are loaded, must run this many times longer. */
#define COLD_FACTOR 3
/* How far from the edge of a bin the true boundary is looked for. */
#define REFINED_BINS 10

typedef struct {
	uint32_t class;
	uint32_t count;
} ClassCount;

typedef struct Segment Segment;

struct Segment {
	Segment *previous, *next;
	size_t first_bin, used_bins;
	GArray *counts; /* ClassCount, by class */
	double total;
	double tiers[MX_CHANGE_TIERS];

	/* Of merging it with the next, while that is undecided. */
	double loss;
	GSequenceIter *place;
};

typedef struct {
	const MxObservationSeries *series;
	GSequence *queue; /* Segment, by loss */
	double *sums[2];  /* by class: room for the counts of two segments */
} Merger;

static int compare_classes(const void *a, const void *b)
{
	return (int)((const MxObservation *)a)->class - (int)((const MxObservation *)b)->class;
}

static void count_bin(Segment *segment, MxObservation *observations, size_t count)
{
	ClassCount *last = NULL;

	qsort(observations, count, sizeof(*observations), compare_classes);
	segment->counts = g_array_new(FALSE, FALSE, sizeof(ClassCount));
	segment->used_bins = 1;
	segment->total = (double)count;
	for (size_t i = 0; i < count; i++) {
		if (!last || last->class != observations[i].class) {
			g_array_append_vals(segment->counts,
					    &(ClassCount){ observations[i].class, 0 }, 1);
			last = &g_array_index(segment->counts, ClassCount,
					      segment->counts->len - 1);
		}
		last->count++;
		segment->tiers[observations[i].tier]++;
	}
}

static double entropy_of_split(double a, double b)
{
	return a * log1p(b / a) + b * log1p(a / b);
}

/* The log-likelihood that two segments lose if they must share one distribution. */
static double merging_loss(const Segment *a, const Segment *b)
{
	const ClassCount *left = (ClassCount *)a->counts->data,
			 *right = (ClassCount *)b->counts->data;
	double loss = entropy_of_split(a->total, b->total);

	for (guint i = 0, j = 0; i < a->counts->len && j < b->counts->len;) {
		uint32_t class = MIN(left[i].class, right[j].class);

		if (left[i].class == right[j].class)
			loss -= entropy_of_split(left[i].count, right[j].count);
		i += left[i].class == class;
		j += right[j].class == class;
	}
	return loss;
}

static GArray *add_counts(const GArray *a, const GArray *b)
{
	GArray *sum = g_array_sized_new(FALSE, FALSE, sizeof(ClassCount), MAX(a->len, b->len));
	const ClassCount end = { UINT32_MAX, 0 };

	for (guint i = 0, j = 0; i < a->len || j < b->len;) {
		ClassCount left = i < a->len ? g_array_index(a, ClassCount, i) : end;
		ClassCount right = j < b->len ? g_array_index(b, ClassCount, j) : end;
		ClassCount next = left.class <= right.class ? left : right;

		if (left.class == right.class)
			next.count += right.count;
		g_array_append_val(sum, next);
		i += left.class == next.class;
		j += right.class == next.class;
	}
	return sum;
}

/* Fills the merger's sums with the shares of each class in @first and the segment after it. */
static void sum_shares(const Merger *self, const Segment *first)
{
	const Segment *segment = first;

	for (int side = 0; side < 2; side++, segment = first->next) {
		memset(self->sums[side], 0, self->series->classes->count * sizeof(double));
		for (guint i = 0; i < segment->counts->len; i++) {
			ClassCount count = g_array_index(segment->counts, ClassCount, i);

			self->sums[side][count.class] = count.count / segment->total;
		}
	}
}

static bool tiers_differ(const Segment *a, const Segment *b)
{
	double moved = 0;

	for (int tier = 0; tier < MX_CHANGE_TIERS; tier++)
		moved += fabs(a->tiers[tier] / a->total - b->tiers[tier] / b->total) / 2;
	return moved >= MIN_TIER_SHIFT;
}

static bool is_significant(const Segment *a, const Segment *b, double before, double after)
{
	double pooled = (before * a->total + after * b->total) / (a->total + b->total);
	double variance = pooled * (1 - pooled) * (1 / a->total + 1 / b->total);

	return (after - before) * (after - before) > MIN_ERRORS * MIN_ERRORS * variance;
}

static bool is_compiled(const Segment *segment)
{
	return segment->tiers[MX_CHANGE_BASELINE] + segment->tiers[MX_CHANGE_OPTIMIZED] >
	       segment->total / 2;
}

static bool is_short(const MxObservationSeries *series, const Segment *segment,
		     const Segment *neighbour)
{
	int factor = is_compiled(neighbour) && !is_compiled(segment) ? COLD_FACTOR : 1;

	return segment->used_bins < series->min_bins ||
	       segment->total < factor * series->min_observations;
}

static bool stays_apart(const Merger *self, const Segment *a)
{
	const MxTree *classes = self->series->classes;
	const Segment *b = a->next;
	bool shifts = false, starts = false, stops = false;

	if (is_short(self->series, a, b) || is_short(self->series, b, a))
		return false;
	sum_shares(self, a);
	for (uint32_t class = classes->count - 1; class; class --) {
		double before = self->sums[0][class], after = self->sums[1][class];

		self->sums[0][classes->nodes[class].parent] += before;
		self->sums[1][classes->nodes[class].parent] += after;
		if (!is_significant(a, b, before, after))
			continue;
		shifts |= fabs(after - before) >= MIN_SHIFT;
		starts |= after >= MAX(MIN_NEW_SHARE, before * NEW_FACTOR);
		stops |= before >= MAX(MIN_NEW_SHARE, after * NEW_FACTOR);
	}
	/* Compiling a method shrinks its share, even to nothing, but starts no other. */
	return tiers_differ(a, b) ? starts && stops : shifts || starts || stops;
}

static int compare_losses(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
	const Segment *first = a, *second = b;

	if (first->loss != second->loss)
		return first->loss < second->loss ? -1 : 1;
	return (first > second) - (first < second);
}

static void enqueue(Merger *self, Segment *segment)
{
	if (!segment)
		return;
	g_clear_pointer(&segment->place, g_sequence_remove);
	if (!segment->next)
		return;
	segment->loss = merging_loss(segment, segment->next);
	segment->place = g_sequence_insert_sorted(self->queue, segment, compare_losses, NULL);
}

static void merge_with_next(Merger *self, Segment *segment)
{
	Segment *next = segment->next;
	g_autoptr(GArray) own = segment->counts;

	segment->counts = add_counts(own, next->counts);
	segment->used_bins += next->used_bins;
	segment->total += next->total;
	for (int tier = 0; tier < MX_CHANGE_TIERS; tier++)
		segment->tiers[tier] += next->tiers[tier];
	segment->next = next->next;
	if (next->next)
		next->next->previous = segment;
	g_clear_pointer(&next->counts, g_array_unref);
	g_clear_pointer(&next->place, g_sequence_remove);
	enqueue(self, segment->previous);
	enqueue(self, segment);
}

static int compare_offsets(const void *a, const void *b)
{
	uint32_t first = ((const MxObservation *)a)->offset;
	uint32_t second = ((const MxObservation *)b)->offset;

	return (first > second) - (first < second);
}

/* The boundary after @segment. @around has the used bins on both sides of it that it may be in. */
static size_t refine(const Merger *self, const Segment *segment, const Segment *around,
		     size_t count)
{
	const MxObservationSeries *series = self->series;
	/* A class that a side never had is taken to be this rare there, the same on both. */
	double rare = 0.5 / MIN(segment->total, segment->next->total);
	double evidence = 0, most = 0;
	size_t best = series->starts[around->first_bin];

	sum_shares(self, segment);
	for (size_t i = 0; i < count; i++) {
		size_t start = series->starts[around[i].first_bin];
		size_t end = series->starts[around[i].first_bin + 1];

		qsort(series->observations + start, end - start, sizeof(MxObservation),
		      compare_offsets);
		for (size_t at = start; at < end; at++) {
			uint32_t class = series->observations[at].class;

			if (evidence > most) {
				most = evidence;
				best = at;
			}
			evidence +=
				log((self->sums[0][class] + rare) / (self->sums[1][class] + rare));
		}
	}
	return best;
}

/* One segment for each bin that has observations. Returns their number. */
static size_t start_segments(Merger *self, Segment *segments)
{
	const MxObservationSeries *series = self->series;
	size_t count = 0;

	for (size_t bin = 0; bin < series->bins; bin++) {
		size_t start = series->starts[bin], end = series->starts[bin + 1];
		Segment *segment = &segments[count];

		if (start == end)
			continue;
		count_bin(segment, series->observations + start, end - start);
		segment->first_bin = bin;
		if (count++) {
			segment->previous = segment - 1;
			segment->previous->next = segment;
			enqueue(self, segment->previous);
		}
	}
	return count;
}

GArray *mx_changes_find(const MxObservationSeries *series, const MxInterrupt *interrupt,
			GError **error)
{
	g_autofree double *sums = g_new(double, 2 * (size_t)series->classes->count);
	g_autofree Segment *segments = g_new0(Segment, series->bins + 1);
	g_autoptr(GSequence) queue = g_sequence_new(NULL);
	g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(size_t));
	Merger self = { series, queue, { sums, sums + series->classes->count } };
	size_t count = start_segments(&self, segments);
	size_t reach = CLAMP(series->min_bins / 2, 1, REFINED_BINS);

	while (!g_sequence_is_empty(queue) && mx_may_continue(interrupt, error)) {
		Segment *segment = g_sequence_get(g_sequence_get_begin_iter(queue));

		g_clear_pointer(&segment->place, g_sequence_remove);
		if (!stays_apart(&self, segment))
			merge_with_next(&self, segment);
	}
	bool finished = g_sequence_is_empty(queue);

	for (const Segment *segment = segments; finished && segment->next;
	     segment = segment->next) {
		size_t change = refine(&self, segment, segment->next - reach, 2 * reach);

		g_array_append_val(changes, change);
	}
	for (size_t i = 0; i < count; i++)
		g_clear_pointer(&segments[i].counts, g_array_unref);
	return finished ? g_steal_pointer(&changes) : NULL;
}
