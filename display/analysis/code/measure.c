#include "display/analysis/code/measure.h"

#include "display/analysis/code/pc.h"
#include "display/query/align.h"
#include "display/query/query.h"
#include "display/query/sides.h"

GArray *mx_places_sampled(MxAnalysis *analysis, MxView *view, GError **error)
{
	if (!mx_analysis_complete(analysis, view, error))
		return NULL;

	const MxTree *tree = mx_view_tree(view);
	g_autofree bool *seen = g_new0(bool, mx_places_count(mx_places(analysis)));
	GArray *places = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (uint32_t i = 1; i < tree->count; i++) {
		uint32_t place = tree->nodes[i].item;

		if (!seen[place])
			g_array_append_vals(places,
					    &(uint32_t){ mx_align_item(analysis, view, place) }, 1);
		seen[place] = true;
	}
	return places;
}

uint32_t mx_line_class(MxPlaces *places, MxPlace place)
{
	if (place.line)
		place.function = MX_FUNCTION_TOTAL;
	return mx_place_intern(places, place);
}

static bool measure_view(MxAnalysis *analysis, MxView *view, bool only_selected,
			 MxLineMeasure *measure, GError **error)
{
	MxPlaces *places = mx_places(analysis);

	measure->view = view;
	if (!only_selected && !(measure->places = mx_places_sampled(analysis, view, error)))
		return false;
	measure->tally = mx_query_view(analysis, view, error);
	if (!measure->tally)
		return false;

	uint32_t count = mx_places_count(places);
	g_autofree uint32_t *classes = g_new(uint32_t, count);

	for (uint32_t i = 0; i < count; i++)
		classes[i] = mx_line_class(places, mx_place(places, i));
	measure->flat = mx_tally_flatten(measure->tally, classes, mx_places_count(places));
	if (only_selected) {
		g_autoptr(MxFlat) by_place = mx_tally_flatten(measure->tally, NULL, count);

		measure->places = g_array_ref(by_place->classes);
	}
	return true;
}

/* Leaves in @origins the places whose files have none of @compiled. */
static void keep_origins(const MxPlaces *places, const GArray *compiled, GArray *origins)
{
	g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
	uint32_t *all = (uint32_t *)origins->data;
	guint kept = 0;

	for (guint i = 0; i < compiled->len; i++)
		g_hash_table_add(
			files, (void *)mx_place(places, g_array_index(compiled, uint32_t, i)).file);
	for (guint i = 0; i < origins->len; i++)
		if (!g_hash_table_contains(files, mx_place(places, all[i]).file))
			all[kept++] = all[i];
	g_array_set_size(origins, kept);
}

bool mx_measure_lines(MxAnalysis *analysis, bool only_selected, MxLineMeasure *compiled,
		      MxLineMeasure *origins, GError **error)
{
	MxPlaces *places = mx_places(analysis);
	MxLineMeasure *rest = origins;

	if (!measure_view(analysis, mx_places_view(places), only_selected, compiled, error))
		return false;

	MxView *other = mx_places_other_view(places);

	/* Only the current mode's view is lined up from one build to the next. */
	if (!other || mx_sides_are_groups(analysis))
		return true;
	if (analysis->mode == MX_VIEW_USER) {
		*origins = *compiled;
		*compiled = (MxLineMeasure){ 0 };
		rest = compiled;
	}
	if (!measure_view(analysis, other, only_selected, rest, error))
		return false;
	keep_origins(places, compiled->places, origins->places);
	return true;
}

void mx_line_measure_clear(MxLineMeasure *measure)
{
	g_clear_pointer(&measure->places, g_array_unref);
	g_clear_pointer(&measure->tally, mx_tally_free);
	g_clear_pointer(&measure->flat, mx_flat_free);
}

bool mx_measure_pcs(MxAnalysis *analysis, MxPcMeasure *measure, GError **error)
{
	MxPcs *pcs = mx_pcs(analysis);
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	measure->view = mx_pcs_view(pcs);
	measure->tally = mx_query_view(analysis, measure->view, error);
	if (!measure->tally)
		return false;
	measure->flat = mx_tally_flatten(measure->tally, NULL, mx_pcs_count(pcs));
	measure->uses = g_array_new(FALSE, FALSE, sizeof(MxPcUse));
	for (guint i = 0; i < measure->flat->classes->len; i++) {
		uint32_t pc = g_array_index(measure->flat->classes, uint32_t, i);
		MxPcUse use = { pc, mx_pc(pcs, pc)->function };

		g_array_append_val(measure->uses, use);
		mx_pc_places(analysis, mx_pc(pcs, pc), places);
		for (guint j = 0; j < places->len; j++) {
			use.function =
				mx_place(mx_places(analysis), g_array_index(places, uint32_t, j))
					.function;
			g_array_append_val(measure->uses, use);
		}
	}
	return true;
}

void mx_pc_measure_clear(MxPcMeasure *measure)
{
	g_clear_pointer(&measure->tally, mx_tally_free);
	g_clear_pointer(&measure->flat, mx_flat_free);
	g_clear_pointer(&measure->uses, g_array_unref);
}
