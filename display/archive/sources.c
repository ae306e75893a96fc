/* Archives source files. */
#include <string.h>

#include "common/base/array.h"
#include "common/format/layout.h"
#include "display/analysis/code/instruction.h"
#include "display/archive/archiver.h"
#include "display/model/frames.h"
#include "display/query/analysis.h"
#include "display/query/place.h"
#include "display/query/sources.h"
#include "display/source/stored.h"
#include "display/symbol/die.h"

/* Arguments for mx_source_find(). */
typedef struct {
	uint32_t function;
	char *file;
} WantedSource;

typedef struct {
	MxAnalysis *analysis;
	MxCatalog *catalog;
	GArray *wanted;
	GHashTable *listed; /* "OBJECT FILE" */
	GHashTable *walked; /* functions */
} Lister;

static void clear_source(void *source)
{
	g_free(((WantedSource *)source)->file);
}

static void add_file(Lister *lister, uint32_t function, const char *file)
{
	uint32_t object = mx_function(lister->catalog, function)->object;

	if (*file && *file != '<' &&
	    g_hash_table_add(lister->listed, g_strdup_printf("%u %s", object, file)))
		g_array_append_vals(lister->wanted, &(WantedSource){ function, g_strdup(file) }, 1);
}

static void add_line(Lister *lister, uint32_t function, const char *file, uint32_t line)
{
	add_file(lister, function, file);
	if (mx_source_cython_line(mx_sources(lister->analysis), function, file, line, &file, &line))
		add_file(lister, function, file);
}

static void add_function(Lister *lister, uint32_t function)
{
	MxFunction found = *mx_function(lister->catalog, function);

	if (found.method) {
		g_autofree char *file = mx_method_file(found.method);

		add_file(lister, function, file);
	} else if (found.symbol) {
		MxLine line = mx_module_declaration(
			mx_object(lister->catalog, found.object)->module, found.symbol);

		add_line(lister, function, line.file, line.line);
	}
}

/* A disassembly quotes the line of every instruction, sampled or not. */
static void add_body(Lister *lister, uint32_t function)
{
	MxFunction found = *mx_function(lister->catalog, function);

	if (!found.symbol || !g_hash_table_add(lister->walked, GUINT_TO_POINTER(function)))
		return;

	MxModule *module = mx_object(lister->catalog, found.object)->module;
	g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(MxExtent));
	g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(MxLine));

	add_function(lister, function);
	if (mx_module_has_lines(module))
		mx_module_extents(module, found.symbol, extents);
	for (guint i = 0; i < extents->len; i++) {
		const MxExtent *extent = &g_array_index(extents, MxExtent, i);

		mx_instructions_divide(extent->bytes, extent->offset, starts);
	}
	for (guint i = 0; i < starts->len; i++) {
		mx_module_lines(module, g_array_index(starts, uint64_t, i),
				g_array_set_size(lines, 0));
		for (guint j = 0; j < lines->len; j++)
			add_line(lister, function, g_array_index(lines, MxLine, j).file,
				 g_array_index(lines, MxLine, j).line);
	}
}

static void add_frames(Lister *lister)
{
	MxProfile *profile = lister->analysis->profile;
	MxPlaces *places = mx_places(lister->analysis);
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (guint i = 0; i < profile->recorded->frames->len; i++) {
		const MxFrame *frame = mx_frame(profile->recorded, i);

		add_body(lister, mx_frame_physical_function(profile, frame));
		mx_frame_places(places, frame, g_array_set_size(found, 0));
		for (guint j = 0; j < found->len; j++) {
			MxPlace place = mx_place(places, g_array_index(found, uint32_t, j));

			add_line(lister, place.function, place.file, place.line);
			add_function(lister, place.function);
			add_body(lister, place.function);
		}
	}
}

static void add_unit(Lister *lister, uint32_t function, Dwarf_Die *unit)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	Dwarf_Lines *lines;
	size_t count = 0;

	if (dwarf_getsrclines(unit, &lines, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		const char *name = dwarf_linesrc(dwarf_onesrcline(lines, i), NULL, NULL);
		g_autofree char *file = name && g_hash_table_add(seen, (char *)name)
						? mx_die_path_in_unit(unit, name)
						: NULL;

		add_file(lister, function, file ?: "");
	}
}

static void add_object(Lister *lister, uint32_t object)
{
	MxModule *module = mx_object(lister->catalog, object)->module;
	Dwarf *dwarf = module ? mx_module_dwarf(module) : NULL;
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();
	Dwarf_Die unit;

	if (!dwarf)
		return;

	uint32_t whole = mx_function_of_symbol(lister->catalog, object, mx_module_whole(module));

	for (Dwarf_CU *at = NULL; !dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL);)
		add_unit(lister, whole, &unit);
	/* DWARF does not list Cython's sources. */
	mx_module_functions(module, symbols);
	for (guint i = 0; i < symbols->len; i++)
		if (strstr(((const MxSymbol *)symbols->pdata[i])->mangled, "__pyx_"))
			add_body(lister,
				 mx_function_of_symbol(lister->catalog, object, symbols->pdata[i]));
}

/*
 * The WantedSource of the functions that have samples, each file of an object once. With @all,
 * also those of all other code in their objects, and of all recorded methods.
 */
static GArray *sources_wanted(MxAnalysis *analysis, bool all)
{
	MxProfile *profile = analysis->profile;
	g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) walked = g_hash_table_new(NULL, NULL);
	Lister lister = { analysis, profile->catalog,
			  mx_array_new(sizeof(WantedSource), clear_source), listed, walked };

	add_frames(&lister);
	for (guint i = 0; all && i < profile->catalog->objects->len; i++)
		add_object(&lister, i);
	for (guint i = 1; all && i < profile->recorded->methods->len; i++)
		add_function(&lister, mx_method_function(profile, i));
	return lister.wanted;
}

static bool put_source(MxArchiver *archiver, MxArchiveStore *store, const char *name,
		       MxSource source, GError **error)
{
	if (archiver->trust_newer)
		source.warning = NULL;

	g_autofree char *origin_name = g_strconcat(name, MX_SUFFIX_ORIGIN, NULL);
	g_autoptr(GBytes) origin = mx_stored_source_origin(&source);

	/* A copy counts only once its origin is there. */
	archiver->sources_added++;
	return mx_store_put(store, name, source.bytes, NULL, error) &&
	       mx_store_put(store, origin_name, origin, NULL, error);
}

static void refuse(MxArchiver *archiver, const MxSource *source)
{
	g_ptr_array_add(archiver->refusals,
			g_strconcat(source->warning,
				    source->match == MX_SOURCE_NEWER
					    ? "; if they are, --trust-newer takes it"
					    : "",
				    NULL));
}

bool mx_archive_sources(MxArchiver *archiver, MxAnalysis *analysis, MxArchiveStore *store,
			GError **error)
{
	if (archiver->sources == MX_TAKE_NONE)
		return true;

	g_autoptr(GArray) wanted = sources_wanted(analysis, archiver->sources == MX_TAKE_ALL);
	MxSourceMatch worst = archiver->trust_newer ? MX_SOURCE_NEWER : MX_SOURCE_TOUCHED;

	for (guint i = 0; i < wanted->len; i++) {
		const WantedSource *each = &g_array_index(wanted, WantedSource, i);

		if (!mx_archiver_wants(archiver, each->file))
			continue;

		g_autoptr(GError) problem = NULL;
		const MxSource *source =
			mx_source_find(mx_sources(analysis), each->function, each->file, &problem);
		g_autofree char *name = mx_stored_source_name(analysis->profile->catalog,
							      each->function, each->file);

		if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT))
			g_ptr_array_add(archiver->unfound, g_strdup(each->file));
		else if (!source)
			g_ptr_array_add(archiver->refusals, g_strdup(problem->message));
		else if (source->match > worst)
			refuse(archiver, source);
		else if (!source->archived && !put_source(archiver, store, name, *source, error))
			return false;
	}
	return true;
}
