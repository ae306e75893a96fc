#include "display/analysis/hotspots.h"

#include <string.h>

#include "display/query/tally.h"

/* What a view folds into a Java method counts as the method ran, in whichever tier. */
static void *find_tiers(MxAnalysis *analysis)
{
	const MxRecorded *recorded = analysis->profile->recorded;
	int8_t *tiers = g_new(int8_t, recorded->stacks->len);

	tiers[MX_STACK_EMPTY] = -1;
	for (guint i = 1; i < recorded->stacks->len; i++) {
		tiers[i] = analysis->roles[i].tier;
		if (tiers[i] < 0)
			tiers[i] = tiers[mx_stack(recorded, i)->parent];
	}
	return tiers;
}

static int compare_hotspots(const void *a, const void *b, void *catalog)
{
	const MxHotspot *first = a, *second = b;

	if (first->cpu != second->cpu)
		return first->cpu < second->cpu ? 1 : -1;
	return strcmp(mx_function_name(catalog, first->function, MX_NAME_LONG),
		      mx_function_name(catalog, second->function, MX_NAME_LONG));
}

GArray *mx_hotspots_find(MxAnalysis *analysis, const GArray *times, GError **error)
{
	static const MxAttachment kept_tiers = { .create = find_tiers, .free = g_free };
	MxView *view = mx_analysis_view(analysis, analysis->mode);
	const int8_t *tiers = mx_analysis_attached(analysis, &kept_tiers);
	g_autoptr(GArray) hotspots = g_array_new(FALSE, TRUE, sizeof(MxHotspot));
	guint kept = 0;

	for (guint i = 0; i < times->len; i++) {
		uint32_t stack = g_array_index(times, MxWeight, i).node;
		int64_t time = g_array_index(times, MxWeight, i).weight;
		uint32_t node = mx_view_map(view, stack, error);
		uint32_t function = mx_view_tree(view)->nodes[node].item;

		if (!node || !mx_may_continue(analysis->interrupt, error))
			return NULL;
		g_array_set_size(hotspots, MAX(hotspots->len, function + 1));

		MxHotspot *hotspot = &g_array_index(hotspots, MxHotspot, function);

		hotspot->function = function;
		hotspot->cpu += time;
		hotspot->interpreted += tiers[stack] == 0 ? time : 0;
		hotspot->compiled += tiers[stack] > 0 ? time : 0;
	}
	for (guint i = 0; i < hotspots->len; i++)
		if (g_array_index(hotspots, MxHotspot, i).cpu)
			g_array_index(hotspots, MxHotspot, kept++) =
				g_array_index(hotspots, MxHotspot, i);
	g_array_sort_with_data(g_array_set_size(hotspots, kept), compare_hotspots,
			       analysis->profile->catalog);
	return g_steal_pointer(&hotspots);
}
