#include "display/query/query.h"

#include <math.h>

#include "common/base/error.h"
#include "common/base/pages.h"
#include "display/model/events.h"
#include "display/query/align.h"
#include "display/query/flat.h"
#include "display/query/scan.h"
#include "display/query/sides.h"

/* How many samples ahead a sum is fetched. */
#define LOOKAHEAD 16
/* Weights are listed one by one until there is one for this many sums. */
#define SPARSENESS 32
/* So few are always listed, and their stacks are then shown in the order of their samples. */
#define FEW_WEIGHTS 16384

/* NodeSums samples by node, which is a recorded stack or a path. */
typedef struct {
	const MxProfile *profile;
	const MxRecorded *recorded;
	uint64_t exact; /* a bit for each event that is counted, and not sampled */
	MxSides sides;
	unsigned width; /* weights for each node */
	unsigned side;  /* that is being scanned */

	int64_t *sums; /* @width for each of @capacity nodes; NULL while there are few weights */
	size_t capacity;
	GArray *weights; /* MxWeight: those few, and in the end also the sums that are not 0 */

	bool has_many;   /* there were not only those few */
	MxTree *aligned; /* or NULL: the tree in which the stacks of groups are lined up */

	MxPathFunc path_of;
	void *context;
	MxTree *paths;
} NodeSums;

static void clear_sums(NodeSums *self)
{
	g_free(self->sums);
	mx_tree_free(self->aligned);
	g_clear_pointer(&self->weights, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NodeSums, clear_sums)

static void start_sums(NodeSums *self, const MxAnalysis *analysis, size_t capacity)
{
	const MxProfile *profile = analysis->profile;

	self->profile = profile;
	self->recorded = profile->recorded;
	self->sides.count = mx_side_count(analysis);
	self->sides.events = profile->events->len;
	self->sides.noise = analysis->noise;
	for (guint i = 0; i < profile->events->len; i++)
		self->exact |= (uint64_t)mx_event_is_exact(profile->events->pdata[i]) << i;
	self->width = mx_sides_width(&self->sides);
	self->capacity = capacity;
	self->weights = g_array_new(FALSE, FALSE, sizeof(MxWeight));
}

static void make_sums(NodeSums *self)
{
	self->sums = mx_pages_make_huge(g_new0(int64_t, self->capacity * self->width));
}

static void add_weight(NodeSums *self, uint32_t node, unsigned at, int64_t weight)
{
	if (self->sums)
		self->sums[(size_t)node * self->width + at] += weight;
	else if (weight)
		g_array_append_vals(self->weights, &(MxWeight){ node, at, weight }, 1);
}

static void list_sums(NodeSums *self)
{
	GArray *weights = self->weights;
	const int64_t *sum = self->sums;
	size_t count = 0;

	for (size_t i = 0; i < self->capacity * self->width; i++)
		count += sum[i] != 0;

	guint next = weights->len;

	/* With one to spare, so that the loop needs no branch. */
	g_array_set_size(weights, next + count + 1);
	mx_pages_make_huge(weights->data);
	for (uint32_t node = 0; node < self->capacity; node++) {
		for (unsigned at = 0; at < self->width; at++, sum++) {
			g_array_index(weights, MxWeight, next) = (MxWeight){ node, at, *sum };
			next += *sum != 0;
		}
	}
	g_array_set_size(weights, next);
	g_clear_pointer(&self->sums, g_free);
}

static void add_to_event(NodeSums *self, uint32_t node, const MxSample *sample, unsigned event)
{
	const MxSides *sides = &self->sides;
	unsigned at = self->side * sides->events + event;
	double weight = (double)sample->weight;

	add_weight(self, node, at, sample->weight);
	if (sides->count == 1 ||
	    mx_frame(self->recorded, mx_stack(self->recorded, sample->stack)->frame)->type ==
		    MX_FRAME_UNSAMPLED)
		return;
	add_weight(self, node, mx_sides_sampled(sides) + at, sample->weight);
	if (!(self->exact >> event & 1))
		add_weight(self, node, mx_sides_squares(sides) + at,
			   (int64_t)ceil(weight * weight / sides->square_units[event]));
}

static void add_sample(NodeSums *self, uint32_t node, const MxSample *sample)
{
	add_to_event(self, node, sample, sample->event);
	for (uint64_t sums = self->profile->sums[sample->event]; sums; sums &= sums - 1)
		add_to_event(self, node, sample, __builtin_ctzll(sums));
}

static bool scan_sides(NodeSums *self, MxAnalysis *analysis, MxVisit visit, GError **error)
{
	MxSides *sides = &self->sides;

	if (sides->count > MX_MAX_SIDES)
		return mx_fail(error, MX_ERROR_USAGE,
			       "at most %d experiments or groups can be compared", MX_MAX_SIDES);
	if (sides->count > 1 && !mx_scan_rest(analysis, error))
		return false;
	/* A sum of squares is at most the square of the sum. */
	for (unsigned i = 0; i < sides->events; i++)
		sides->square_units[i] = MAX(pow((double)self->profile->totals[i], 2) / 0x1p62, 1);
	for (self->side = 0; self->side < sides->count; self->side++) {
		g_autoptr(GPtrArray) selection = mx_side_selection(analysis, self->side);
		g_auto(MxScan) scan = { 0 };

		if (sides->count > 1)
			scan.frame = &sides->frames[(size_t)self->side * sides->events];
		if (!mx_scan_prepare(&scan, analysis, selection, error) ||
		    !mx_scan_run(&scan, visit, self, error))
			return false;
	}
	self->has_many = self->sums || self->weights->len >= FEW_WEIGHTS;
	if (self->sums)
		list_sums(self);
	return true;
}

static MxTally *finish_sums(NodeSums *self, const MxTree *tree)
{
	MxTally *tally = mx_tally_take(tree, g_steal_pointer(&self->weights), self->width);

	tally->sides = self->sides;
	return tally;
}

static void sum_by_stack(G_GNUC_UNUSED const MxThread *thread, const MxSample *samples,
			 size_t count, void *context, G_GNUC_UNUSED GError **failure)
{
	NodeSums *self = context;
	const size_t width = self->width;

	if (!self->sums &&
	    self->weights->len + count >= MAX(self->capacity * width / SPARSENESS, FEW_WEIGHTS))
		make_sums(self);
	for (size_t i = 0; i < count; i++) {
		if (self->sums)
			__builtin_prefetch(
				&self->sums[samples[MIN(i + LOOKAHEAD, count - 1)].stack * width]);
		if (self->sums && width == 1)
			self->sums[samples[i].stack] += samples[i].weight;
		else
			add_sample(self, samples[i].stack, &samples[i]);
	}
}

/* Moves @weights from the nodes of @view to those of a new tree, in which counterparts are one. */
static MxTree *align_stacks(MxAnalysis *analysis, const MxView *view, GArray *weights)
{
	const MxTree *shown = mx_view_tree(view);
	uint32_t count = shown->count; /* lining up may add more */
	g_autofree uint32_t *nodes = g_new0(uint32_t, count);
	MxTree *aligned = mx_tree_new();

	for (guint i = 0; i < weights->len; i++)
		for (uint32_t at = g_array_index(weights, MxWeight, i).node; at && !nodes[at];
		     at = shown->nodes[at].parent)
			nodes[at] = UINT32_MAX;
	for (uint32_t i = 1; i < count; i++)
		if (nodes[i])
			nodes[i] =
				mx_tree_child(aligned, nodes[shown->nodes[i].parent],
					      mx_align_item(analysis, view, shown->nodes[i].item));
	for (guint i = 0; i < weights->len; i++) {
		MxWeight *weight = &g_array_index(weights, MxWeight, i);

		weight->node = nodes[weight->node];
	}
	return aligned;
}

MxTally *mx_query_stacks(MxAnalysis *analysis, GError **error)
{
	return mx_query_view(analysis, mx_analysis_view(analysis, analysis->mode), error);
}

static bool map_weights(const NodeSums *self, const MxAnalysis *analysis, MxView *view,
			GError **error)
{
	MxWeight *first = (MxWeight *)self->weights->data;
	guint count = self->weights->len;

	if (self->has_many) {
		g_autofree MxBits *stacks = mx_bits_new(self->capacity);

		for (guint i = 0; i < count; i++)
			mx_bits_add(stacks, first[i].node);
		if (!mx_view_map_all(view, stacks, analysis->interrupt, error))
			return false;
	}
	return !count || mx_view_map_each(view, &first->node, sizeof(*first) / sizeof(first->node),
					  count, analysis->interrupt, error);
}

/* Returns the tree whose nodes the weights are then of. */
static const MxTree *sum_stacks(NodeSums *self, MxAnalysis *analysis, MxView *view, GError **error)
{
	start_sums(self, analysis, analysis->profile->recorded->stacks->len);
	if (!scan_sides(self, analysis, sum_by_stack, error) ||
	    !map_weights(self, analysis, view, error))
		return NULL;
	if (mx_sides_are_groups(analysis))
		self->aligned = align_stacks(analysis, view, self->weights);
	return self->aligned ?: mx_view_tree(view);
}

MxTally *mx_query_view(MxAnalysis *analysis, MxView *view, GError **error)
{
	g_auto(NodeSums) sums = { 0 };
	const MxTree *tree = sum_stacks(&sums, analysis, view, error);

	return tree ? finish_sums(&sums, tree) : NULL;
}

MxFlat *mx_query_flat(MxAnalysis *analysis, MxView *view, MxTally **total, GError **error)
{
	g_auto(NodeSums) sums = { 0 };
	const MxTree *tree = sum_stacks(&sums, analysis, view, error);

	if (!tree)
		return NULL;

	/* Laying out even the root of a large tree takes time. */
	g_autoptr(MxTree) root = mx_tree_new();

	*total = mx_tally_take(root, g_array_new(FALSE, FALSE, sizeof(MxWeight)), sums.width);
	(*total)->sides = sums.sides;
	return mx_flat_take(tree, g_steal_pointer(&sums.weights), *total);
}

static void make_room(NodeSums *self, uint32_t node)
{
	size_t used = self->capacity * self->width;

	self->capacity = 2 * (size_t)node;
	self->sums = g_renew(int64_t, self->sums, self->capacity * self->width);
	for (size_t i = used; i < self->capacity * self->width; i++)
		self->sums[i] = 0;
}

static void sum_by_path(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, GError **failure)
{
	NodeSums *self = context;

	for (const MxSample *sample = samples; sample < samples + count && !*failure; sample++) {
		uint32_t path = self->path_of(thread, sample, self->paths, self->context, failure);

		if (path >= self->capacity)
			make_room(self, path);
		add_sample(self, path, sample);
	}
}

MxTally *mx_query_paths(MxAnalysis *analysis, MxPathFunc path_of, void *context, GError **error)
{
	g_autoptr(MxTree) paths = mx_tree_new();
	g_auto(NodeSums) sums = { .path_of = path_of, .context = context, .paths = paths };

	start_sums(&sums, analysis, 1);
	make_sums(&sums);
	return scan_sides(&sums, analysis, sum_by_path, error) ? finish_sums(&sums, paths) : NULL;
}
