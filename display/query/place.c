#include "display/query/place.h"

#include <string.h>

#include "display/model/frames.h"
#include "display/query/sources.h"

typedef struct {
	MxPlace place;
	uint32_t index;
} PlaceEntry;

struct MxPlaces {
	MxAnalysis *analysis;
	GPtrArray *entries;
	GHashTable *known; /* the same, as a set */
	GStringChunk *files;
	MxView *views[MX_VIEW_MODES][2]; /* the second with origins */
	unsigned paths_version;          /* with which those were found */
	bool has_origins;
};

static guint hash_place(const void *key)
{
	const MxPlace *place = key;

	return (g_direct_hash(place->file) * 31 + place->function) * 65599 + place->line;
}

static gboolean is_same_place(const void *a, const void *b)
{
	const MxPlace *one = a, *other = b;

	return one->function == other->function && one->line == other->line &&
	       one->file == other->file;
}

static uint32_t without_line(MxPlaces *places, uint32_t function)
{
	return mx_place_intern(places, (MxPlace){ function, 0, "" });
}

static void *new_places(MxAnalysis *analysis)
{
	MxPlaces *places = g_new0(MxPlaces, 1);

	places->analysis = analysis;
	places->entries = g_ptr_array_new_with_free_func(g_free);
	places->known = g_hash_table_new(hash_place, is_same_place);
	places->files = g_string_chunk_new(1 << 12);
	without_line(places, MX_FUNCTION_TOTAL);
	return places;
}

static void clear_views(MxPlaces *places)
{
	for (int i = 0; i < 2 * MX_VIEW_MODES; i++)
		g_clear_pointer(&places->views[i / 2][i % 2], mx_view_free);
}

static void free_places(void *state)
{
	MxPlaces *places = state;

	clear_views(places);
	g_string_chunk_free(places->files);
	g_hash_table_unref(places->known);
	g_ptr_array_unref(places->entries);
	g_free(places);
}

MxPlaces *mx_places(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { .create = new_places, .free = free_places };

	return mx_analysis_attached(analysis, &attachment);
}

uint32_t mx_places_count(const MxPlaces *places)
{
	return places->entries->len;
}

MxPlace mx_place(const MxPlaces *places, uint32_t place)
{
	return ((const PlaceEntry *)places->entries->pdata[place])->place;
}

uint32_t mx_place_intern(MxPlaces *places, MxPlace place)
{
	place.file = g_string_chunk_insert_const(places->files, place.line ? place.file : "");

	PlaceEntry *entry = g_hash_table_lookup(places->known, &place);

	if (!entry) {
		entry = g_memdup2(&(PlaceEntry){ place, places->entries->len }, sizeof(*entry));
		g_ptr_array_add(places->entries, entry);
		g_hash_table_add(places->known, entry);
	}
	return entry->index;
}

uint32_t mx_place_in_method(MxPlaces *places, uint32_t function, uint32_t method, uint32_t line)
{
	const MxRecorded *recorded = places->analysis->profile->recorded;
	g_autofree char *file =
		method ? mx_method_file(&mx_method(recorded, method)->record) : NULL;

	return mx_place_intern(places, (MxPlace){ function, line, file ?: "" });
}

/* The rest of these turn the @count functions of a frame in @items into its places. */

static void place_scopes(MxPlaces *places, uint32_t innermost, uint32_t *items, uint32_t count)
{
	const MxRecorded *recorded = places->analysis->profile->recorded;

	for (uint32_t at = innermost; count--; at = mx_scope(recorded, at)->parent)
		items[count] =
			mx_place_in_method(places, items[count], mx_scope(recorded, at)->method,
					   mx_scope(recorded, at)->line);
}

static void place_native(MxPlaces *places, const MxFrame *frame, uint32_t *items, uint32_t count)
{
	const MxCatalog *catalog = places->analysis->profile->catalog;
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(MxLine));

	mx_module_lines(mx_object(catalog, frame->owner)->module, frame->offset, lines);
	for (uint32_t i = 0; i < count; i++) {
		const MxLine *line = &g_array_index(lines, MxLine, i);

		items[i] = mx_place_intern(places, (MxPlace){ items[i], line->line, line->file });
	}
}

static void place_functions(const MxFrame *frame, uint32_t *items, uint32_t count, void *places)
{
	if (frame && frame->scope)
		place_scopes(places, frame->scope, items, count);
	else if (frame && frame->type == MX_FRAME_NATIVE)
		place_native(places, frame, items, count);
	else
		*items = without_line(places, *items);
}

void mx_frame_places(MxPlaces *places, const MxFrame *frame, GArray *found)
{
	guint start = found->len;

	mx_frame_source_functions(places->analysis->profile, frame, found);
	place_functions(frame, &g_array_index(found, uint32_t, start), found->len - start, places);
}

uint32_t mx_place_origin(MxPlaces *places, uint32_t index)
{
	MxPlace place = mx_place(places, index);

	if (!place.line || !mx_source_cython_line(mx_sources(places->analysis), place.function,
						  place.file, place.line, &place.file, &place.line))
		return index;
	places->has_origins = true;
	return mx_place_intern(places, place);
}

/* What is inlined in a physical function counts on the line that calls it. */
static uint32_t physical_place(MxPlaces *places, const MxFrame *frame, uint32_t function)
{
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	mx_frame_places(places, frame, found);

	uint32_t outermost = g_array_index(found, uint32_t, 0);

	return mx_place(places, outermost).function == function ? outermost
								: without_line(places, function);
}

static void refine_as_compiled(const MxFrame *frame, uint32_t *items, uint32_t count, void *context)
{
	MxPlaces *places = context;

	if (frame && places->analysis->mode == MX_VIEW_MACHINE)
		*items = physical_place(places, frame, *items);
	else
		place_functions(frame, items, count, places);
	for (uint32_t i = 0; i < count && !places->has_origins; i++)
		mx_place_origin(places, items[i]);
}

static void refine_to_origins(const MxFrame *frame, uint32_t *items, uint32_t count, void *places)
{
	refine_as_compiled(frame, items, count, places);
	for (uint32_t i = 0; i < count; i++)
		items[i] = mx_place_origin(places, items[i]);
}

static MxView *view_of(MxPlaces *places, bool with_origins)
{
	MxAnalysis *analysis = places->analysis;
	unsigned version = mx_source_paths(analysis)->version;

	if (places->paths_version != version)
		clear_views(places);
	places->paths_version = version;
	return mx_view_refine(&places->views[analysis->mode][with_origins],
			      mx_analysis_view(analysis, analysis->mode),
			      with_origins ? refine_to_origins : refine_as_compiled, places);
}

MxView *mx_places_view(MxPlaces *places)
{
	return view_of(places, places->analysis->mode == MX_VIEW_USER);
}

MxView *mx_places_other_view(MxPlaces *places)
{
	return places->has_origins ? view_of(places, places->analysis->mode != MX_VIEW_USER) : NULL;
}

bool mx_places_leaf(MxPlaces *places, uint32_t stack, uint32_t *place, GError **error)
{
	MxView *view = mx_places_view(places);
	uint32_t node = mx_view_map(view, stack, error);

	*place = mx_view_tree(view)->nodes[node].item;
	return node;
}

const char *mx_place_file_name(const MxPlace *place)
{
	const char *slash = strrchr(place->file, '/');

	return slash ? slash + 1 : *place->file ? place->file : "(unknown)";
}

char *mx_place_name(const MxPlaces *places, uint32_t index)
{
	MxPlace place = mx_place(places, index);
	g_autofree char *function = mx_analysis_function_name(places->analysis, place.function);

	if (mx_function(places->analysis->profile->catalog, place.function)->object ==
	    MX_OBJECT_NONE)
		return g_steal_pointer(&function);
	if (place.line)
		return g_strdup_printf("%s, line %u in \"%s\"", function, place.line,
				       mx_place_file_name(&place));
	return g_strdup_printf("<Function: %s, instructions without line numbers>", function);
}

/* Assemblers say where a function's instructions came from, but not where it is declared. */
static MxLine first_line_of(MxModule *module, const MxSymbol *symbol)
{
	g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(MxExtent));
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(MxLine));
	MxLine declaration = mx_module_declaration(module, symbol);

	if (!declaration.line)
		mx_module_extents(module, symbol, extents);
	if (!extents->len)
		return declaration;
	mx_module_lines(module, g_array_index(extents, MxExtent, 0).offset, lines);
	return g_array_index(lines, MxLine, 0);
}

MxPlace mx_declaration_place(MxAnalysis *analysis, uint32_t function)
{
	const MxCatalog *catalog = analysis->profile->catalog;
	const MxFunction *found = mx_function(catalog, function);
	MxPlaces *places = mx_places(analysis);
	MxLine line = { "", 0 };

	if (found->symbol)
		line = first_line_of(mx_object(catalog, found->object)->module, found->symbol);
	return mx_place(places,
			mx_place_intern(places, (MxPlace){ function, line.line, line.file }));
}
