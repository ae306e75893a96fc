#include "display/code/versions.h"

#include "display/code/subject.h"
#include "display/compare/align.h"
#include "display/compare/sides.h"
#include "display/source/source.h"

typedef struct {
	uint32_t counterpart;
	MxPlace from, to; /* the declarations; without lines if the function has not moved */
} Move;

static void *new_moves(G_GNUC_UNUSED MxAnalysis *analysis)
{
	return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static const MxSource *source_of(MxAnalysis *analysis, MxPlace place)
{
	return mx_source_find(analysis, place.function, place.file, NULL);
}

/* Compilers don't always agree on the line that declares a function. */
static bool is_unedited(MxAnalysis *analysis, MxPlace one, MxPlace other)
{
	const MxSource *first = source_of(analysis, one), *second = source_of(analysis, other);

	return first && second && !first->warning && !second->warning &&
	       g_bytes_equal(first->bytes, second->bytes);
}

static const Move *find_move(MxAnalysis *analysis, uint32_t function, uint32_t counterpart)
{
	static const MxAttachment attachment = { .create = new_moves,
						 .free = (GDestroyNotify)g_hash_table_unref };
	GHashTable *moves = mx_analysis_attached(analysis, &attachment);
	Move *move = g_hash_table_lookup(moves, GUINT_TO_POINTER(function));

	if (move && move->counterpart == counterpart)
		return move;
	move = g_new(Move, 1);
	*move = (Move){ counterpart, mx_declaration_place(analysis, function),
			mx_declaration_place(analysis, counterpart) };
	if (!move->from.line || !move->to.line || move->from.line == move->to.line ||
	    is_unedited(analysis, move->from, move->to))
		*move = (Move){ .counterpart = counterpart };
	g_hash_table_insert(moves, GUINT_TO_POINTER(function), move);
	return move;
}

MxPlace mx_place_follow(MxAnalysis *analysis, MxPlace place, uint32_t counterpart)
{
	if (place.line && place.function != counterpart) {
		const Move *move = find_move(analysis, place.function, counterpart);

		if (place.file == move->from.file && place.line >= move->from.line)
			place.line += move->to.line - move->from.line;
	}
	place.function = counterpart;
	return place;
}

void mx_warn_of_other_versions(MxAnalysis *analysis, GHashTable *shown)
{
	MxPlaces *places = mx_places(analysis);
	const MxView *view = mx_places_view(places);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	uint32_t count = mx_sides_are_groups(analysis) ? mx_places_count(places) : 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t aligned = mx_align_item(analysis, view, i);

		if (aligned == i ||
		    !g_hash_table_contains(shown, (void *)mx_place(places, aligned).file))
			continue;

		const MxSource *ran = source_of(analysis, mx_place(places, i));
		const MxSource *text = source_of(analysis, mx_place(places, aligned));

		if (ran && text && ran != text && g_hash_table_add(seen, (void *)ran) &&
		    !g_bytes_equal(ran->bytes, text->bytes))
			mx_analysis_warn(analysis,
					 "the sides ran different versions of %s, so the numbers "
					 "of all but the last may be beside the wrong lines",
					 text->path);
	}
}
