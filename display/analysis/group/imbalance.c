#include "display/analysis/group/imbalance.h"

#include <string.h>

#include "display/query/scan.h"

#define OWNER "imbalance"

/* What is known of a function from the groups so far. */
typedef struct {
	MxFunctionImbalance range;
	int64_t sum;
	uint32_t groups; /* that it has weight in */
} FunctionSum;

/* Gives @grouping the groups that have a selected thread. */
static bool find_groups(MxGrouping *grouping, GError **error)
{
	const GPtrArray *threads = grouping->analysis->profile->threads;
	const MxSample moment = { 0 };
	g_auto(MxScan) scan = { 0 };
	GError *failure = NULL;

	if (!mx_scan_prepare(&scan, grouping->analysis, grouping->analysis->selection, error))
		return false;
	for (guint i = 0; i < threads->len && !failure; i++)
		if (mx_scan_meets(scan.thread_tests, threads->pdata[i], &moment, &failure))
			mx_grouping_find(grouping, threads->pdata[i], &moment, &failure);
	return mx_pass_on(failure, error);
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

static void add_weight(FunctionSum *sum, const MxGroup *group, int64_t weight)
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

static bool measure(MxImbalance *imbalance, GArray *sums, MxGrouping *grouping,
		    const MxGroup *group, const MxMetric *metric, GError **error)
{
	MxAnalysis *analysis = grouping->analysis;
	MxCatalog *catalog = analysis->profile->catalog;

	mx_analysis_select(analysis, OWNER, mx_grouping_condition(grouping, group));

	g_autoptr(MxTally) tally = mx_query_stacks(analysis, error);

	mx_analysis_select(analysis, OWNER, NULL);
	if (!tally)
		return false;

	MxGroupWork share = { group, mx_tally_total(tally, 0)[metric->event], 0 };

	share.in_mpi = remove_mpi(tally, catalog, metric->event);
	g_array_append_val(imbalance->shares, share);

	g_autoptr(MxFlat) flat = mx_tally_flatten(tally, NULL, catalog->functions->len);
	const int64_t *weights =
		metric->flavour == MX_FLAVOUR_INCLUSIVE ? flat->inclusive : flat->exclusive;

	g_array_set_size(sums, catalog->functions->len);
	for (guint i = 0; i < flat->classes->len; i++) {
		size_t function = g_array_index(flat->classes, uint32_t, i);

		add_weight(&g_array_index(sums, FunctionSum, function), group,
			   weights[function * flat->events + metric->event]);
	}
	return true;
}

static int compare_ranges(const void *a, const void *b, void *catalog)
{
	const MxFunctionImbalance *first = a, *second = b;
	int64_t one = first->most - first->mean, other = second->most - second->mean;

	return (one < other) - (one > other)
		       ?: (first->most < second->most) - (first->most > second->most) ?: strcmp(mx_function_name(catalog, first->function, MX_NAME_LONG), mx_function_name(catalog, second->function, MX_NAME_LONG));
}

static void find_ranges(MxImbalance *imbalance, const GArray *sums)
{
	for (guint i = 0; i < sums->len; i++) {
		FunctionSum sum = g_array_index(sums, FunctionSum, i);

		if (!sum.groups)
			continue;
		sum.range.function = i;
		sum.range.mean = sum.sum / imbalance->shares->len;
		if (sum.groups < imbalance->shares->len)
			sum.range.least = 0;
		g_array_append_val(imbalance->functions, sum.range);
	}
}

MxImbalance *mx_imbalance_query(MxGrouping *grouping, const MxMetric *metric, GError **error)
{
	if (!find_groups(grouping, error))
		return NULL;

	g_autoptr(GArray) sums = g_array_new(FALSE, TRUE, sizeof(FunctionSum));
	g_autoptr(MxImbalance) imbalance = g_new(MxImbalance, 1);

	imbalance->shares = g_array_new(FALSE, FALSE, sizeof(MxGroupWork));
	imbalance->functions = g_array_new(FALSE, FALSE, sizeof(MxFunctionImbalance));
	/* The conditions add the groups of threads that are not selected. */
	for (guint i = 0, count = grouping->groups->len; i < count; i++)
		if (!measure(imbalance, sums, grouping, mx_grouping_group(grouping, i), metric,
			     error))
			return NULL;
	find_ranges(imbalance, sums);
	g_array_sort_with_data(imbalance->functions, compare_ranges,
			       grouping->analysis->profile->catalog);
	return g_steal_pointer(&imbalance);
}

void mx_imbalance_free(MxImbalance *imbalance)
{
	g_array_unref(imbalance->shares);
	g_array_unref(imbalance->functions);
	g_free(imbalance);
}
