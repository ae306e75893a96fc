#include "display/query/versions.h"

#include "display/model/frames.h"
#include "display/query/align.h"
#include "display/query/sides.h"
#include "display/query/sources.h"

typedef struct {
	uint32_t counterpart;
	MxPlace from, to; /* the declarations; without lines if the function has not moved */
} FunctionMove;

typedef struct {
	GHashTable *moves; /* by function */
	GHashTable *files; /* the last side's paths, by function and file name */
	uint32_t places_seen;
} Versions;

static char *describe_file(MxPlace place)
{
	return g_strdup_printf("%u %s", place.function, mx_place_file_name(&place));
}

/* A Python function is one on all sides, wherever they had its file. Methods are in their order. */
static void *new_versions(MxAnalysis *analysis)
{
	MxProfile *profile = analysis->profile;
	Versions *self = g_new0(Versions, 1);

	self->moves = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	self->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 1; i < profile->recorded->methods->len; i++) {
		const MxMethodRecord *method = &mx_method(profile->recorded, i)->record;

		if (method->runtime == MX_RUNTIME_CPYTHON)
			g_hash_table_insert(self->files,
					    describe_file((MxPlace){ mx_method_function(profile, i),
								     .file = method->file }),
					    (char *)method->file);
	}
	return self;
}

static void free_versions(void *state)
{
	g_autofree Versions *self = state;

	g_hash_table_unref(self->moves);
	g_hash_table_unref(self->files);
}

static const MxSource *source_of(MxAnalysis *analysis, MxPlace place)
{
	return mx_source_find(mx_sources(analysis), place.function, place.file, NULL);
}

/* Compilers don't always agree on the line that declares a function. */
static bool is_unedited(MxAnalysis *analysis, MxPlace one, MxPlace other)
{
	const MxSource *first = source_of(analysis, one), *second = source_of(analysis, other);

	return first && second && !first->warning && !second->warning &&
	       g_bytes_equal(first->bytes, second->bytes);
}

static const FunctionMove *find_move(MxAnalysis *analysis, GHashTable *moves, uint32_t function,
				     uint32_t counterpart)
{
	FunctionMove *move = g_hash_table_lookup(moves, GUINT_TO_POINTER(function));

	if (move && move->counterpart == counterpart)
		return move;
	move = g_new(FunctionMove, 1);
	*move = (FunctionMove){ counterpart, mx_declaration_place(analysis, function),
				mx_declaration_place(analysis, counterpart) };
	if (!move->from.line || !move->to.line || move->from.line == move->to.line ||
	    is_unedited(analysis, move->from, move->to))
		*move = (FunctionMove){ .counterpart = counterpart };
	g_hash_table_insert(moves, GUINT_TO_POINTER(function), move);
	return move;
}

/* A later place wins, since a counterpart's own may be found after one that was aligned with it. */
static void note_files(MxAnalysis *analysis, Versions *self)
{
	while (self->places_seen < mx_places_count(mx_places(analysis))) {
		MxPlace place = mx_place(mx_places(analysis), self->places_seen++);

		if (mx_function(analysis->profile->catalog, place.function)->symbol)
			g_hash_table_insert(self->files, describe_file(place), (char *)place.file);
	}
}

uint32_t mx_place_align(MxAnalysis *analysis, uint32_t index)
{
	static const MxAttachment attachment = { .create = new_versions, .free = free_versions };
	Versions *self = mx_analysis_attached(analysis, &attachment);
	MxPlace place = mx_place(mx_places(analysis), index);
	uint32_t counterpart = mx_align_function(analysis, place.function);

	if (place.line && place.function != counterpart) {
		const FunctionMove *move =
			find_move(analysis, self->moves, place.function, counterpart);

		if (place.file == move->from.file && place.line >= move->from.line)
			place.line += move->to.line - move->from.line;
	}
	place.function = counterpart;
	note_files(analysis, self);

	g_autofree char *key = describe_file(place);

	place.file = g_hash_table_lookup(self->files, key) ?: place.file;
	return mx_place_intern(mx_places(analysis), place);
}

void mx_warn_of_other_versions(MxAnalysis *analysis, GHashTable *shown)
{
	MxPlaces *places = mx_places(analysis);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	uint32_t count = mx_sides_are_groups(analysis) ? mx_places_count(places) : 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t aligned = mx_place_align(analysis, i);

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
