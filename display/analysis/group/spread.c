#include "display/analysis/group/spread.h"

#include "display/query/scan.h"

#define OWNER "imbalance"

/* What is known of a function from the groups so far. */
typedef struct {
	MxRange range;
	int64_t sum;
	uint32_t groups; /* that it has weight in */
} Sum;

/* Gives @level the groups that have a selected thread. */
static bool find_groups(MxLevel *level, GError **error)
{
	const GPtrArray *threads = level->analysis->profile->threads;
	const MxSample moment = { 0 };
	g_auto(MxScan) scan = { 0 };
	GError *failure = NULL;

	if (!mx_scan_prepare(&scan, level->analysis, level->analysis->selection, error))
		return false;
	for (guint i = 0; i < threads->len && !failure; i++)
		if (mx_scan_meets(scan.thread_tests, threads->pdata[i], &moment, &failure))
			mx_level_find(level, threads->pdata[i], &moment, &failure);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}

static bool is_mpi(MxCatalog *catalog, uint32_t function)
{
	const char *object = mx_object(catalog, mx_function(catalog, function)->object)->name;
	const char *name = mx_function_name(catalog, function, MX_NAME_MANGLED);

	return g_str_has_prefix(object, "libmpi") || g_str_has_prefix(name, "MPI_") ||
	       g_str_has_prefix(name, "PMPI_");
}

/* Takes the calls of MPI out of @event's weights, and returns what they weighed. */
static int64_t remove_mpi(MxTally *tally, MxCatalog *catalog, unsigned event)
{
	int64_t before = mx_tally_total(tally, 0)[event];

	for (uint32_t node = 1, end = 0; node < tally->count; node++) {
		if (node >= end && is_mpi(catalog, tally->nodes[node].item))
			end = node + tally->nodes[node].size;
		if (node < end)
			mx_tally_own(tally, node)[event] = 0;
		mx_tally_total(tally, node)[event] = mx_tally_own(tally, node)[event];
	}
	mx_tally_total(tally, 0)[event] = 0;
	for (uint32_t node = tally->count; --node;)
		mx_tally_total(tally, tally->nodes[node].parent)[event] +=
			mx_tally_total(tally, node)[event];
	return before - mx_tally_total(tally, 0)[event];
}

static void add_weight(Sum *sum, const MxGroup *group, int64_t weight)
{
	if (!weight)
		return;
	sum->sum += weight;
	sum->range.least = sum->groups++ ? MIN(sum->range.least, weight) : weight;
	if (weight > sum->range.most) {
		sum->range.most = weight;
		sum->range.most_in = group;
	}
}

static bool measure(MxSpread *spread, GArray *sums, MxLevel *level, const MxGroup *group,
		    const MxMetric *metric, GError **error)
{
	MxAnalysis *analysis = level->analysis;
	MxCatalog *catalog = analysis->profile->catalog;

	mx_analysis_select(analysis, OWNER, mx_level_condition(level, group));

	g_autoptr(MxTally) tally = mx_query_stacks(analysis, error);

	mx_analysis_select(analysis, OWNER, NULL);
	if (!tally)
		return false;

	MxShare share = { group, mx_tally_total(tally, 0)[metric->event], 0 };

	share.in_mpi = remove_mpi(tally, catalog, metric->event);
	g_array_append_val(spread->shares, share);

	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, NULL, catalog->functions->len);
	const int64_t *weights =
		metric->flavour == MX_FLAVOUR_INCLUSIVE ? flat->inclusive : flat->exclusive;

	g_array_set_size(sums, catalog->functions->len);
	for (guint i = 0; i < flat->classes->len; i++) {
		size_t function = g_array_index(flat->classes, uint32_t, i);

		add_weight(&g_array_index(sums, Sum, function), group,
			   weights[function * flat->events + metric->event]);
	}
	return true;
}

static int compare_ranges(const void *a, const void *b)
{
	const MxRange *first = a, *second = b;
	int64_t one = first->most - first->mean, other = second->most - second->mean;

	return (one < other) - (one > other)
		       ?: (first->most < second->most) - (first->most > second->most);
}

static void find_ranges(MxSpread *spread, const GArray *sums)
{
	for (guint i = 0; i < sums->len; i++) {
		Sum sum = g_array_index(sums, Sum, i);

		if (!sum.groups)
			continue;
		sum.range.function = i;
		sum.range.mean = sum.sum / spread->shares->len;
		if (sum.groups < spread->shares->len)
			sum.range.least = 0;
		g_array_append_val(spread->functions, sum.range);
	}
	g_array_sort(spread->functions, compare_ranges);
}

MxSpread *mx_spread_query(MxLevel *level, const MxMetric *metric, GError **error)
{
	if (!find_groups(level, error))
		return NULL;

	g_autoptr(GArray) sums = g_array_new(FALSE, TRUE, sizeof(Sum));
	g_autoptr(MxSpread) spread = g_new(MxSpread, 1);

	spread->shares = g_array_new(FALSE, FALSE, sizeof(MxShare));
	spread->functions = g_array_new(FALSE, FALSE, sizeof(MxRange));
	/* The conditions add the groups of threads that are not selected. */
	for (guint i = 0, count = level->groups->len; i < count; i++)
		if (!measure(spread, sums, level, mx_level_group(level, i), metric, error))
			return NULL;
	find_ranges(spread, sums);
	return g_steal_pointer(&spread);
}

void mx_spread_free(MxSpread *spread)
{
	if (!spread)
		return;
	g_array_unref(spread->shares);
	g_array_unref(spread->functions);
	g_free(spread);
}
