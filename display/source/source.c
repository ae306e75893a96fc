#include "display/source/source.h"

#include <limits.h>
#include <string.h>

#include "common/base/error.h"
#include "display/query/place.h"
#include "display/query/sides.h"
#include "display/source/cython.h"
#include "display/source/finder.h"
#include "display/source/stored.h"
#include "display/source/text.h"

/* The outcome of one search. */
typedef struct {
	MxSource *source;
	GError *failure;
	GArray *spans; /* MxCythonSpan; read on first use */
} Sought;

typedef struct {
	MxFinder *finder;
	GHashTable *sought; /* by "OBJECT IS_COMPARED FILE" */
	unsigned paths_version;
	GStringChunk *strings;
} Sources;

static void free_sought(void *data)
{
	g_autofree Sought *sought = data;

	mx_source_free(sought->source);
	g_clear_error(&sought->failure);
	g_clear_pointer(&sought->spans, g_array_unref);
}

static void *create_sources(MxAnalysis *analysis)
{
	Sources *sources = g_new0(Sources, 1);

	sources->finder = mx_finder_new(analysis);
	sources->sought = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_sought);
	sources->strings = g_string_chunk_new(256);
	return sources;
}

static void free_sources(void *data)
{
	g_autofree Sources *sources = data;

	mx_finder_free(sources->finder);
	g_hash_table_unref(sources->sought);
	g_string_chunk_free(sources->strings);
}

static Sources *sources_of(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { .create = create_sources, .free = free_sources };
	Sources *sources = mx_analysis_attached(analysis, &attachment);
	unsigned version = mx_source_paths(analysis)->version;

	if (sources->paths_version != version)
		g_hash_table_remove_all(sources->sought);
	sources->paths_version = version;
	return sources;
}

/* Java's and Python's files have one name in every run, and a comparison shows the last side's. */
static bool wants_last(const MxAnalysis *analysis, uint32_t function)
{
	return mx_function(analysis->profile->catalog, function)->method &&
	       mx_sides_are_groups(analysis);
}

static void note_other_version(MxSource *shown, const MxSource *other,
			       const MxExperiment *experiment)
{
	if (!shown->warning && !g_bytes_equal(other->bytes, shown->bytes))
		shown->warning = g_strdup_printf("%s ran another version of %s than the one shown",
						 experiment->path, shown->path);
}

/* A side that was not archived ran the file as it is now, if that is older than its run. */
static MxSource *read_unarchived(MxAnalysis *analysis, const MxSourceQuery *query)
{
	const GPtrArray *experiments = analysis->profile->experiments;
	MxSourceQuery last = *query;

	last.experiment = experiments->pdata[experiments->len - 1];

	g_autoptr(MxSource) source = mx_finder_find(sources_of(analysis)->finder, &last, NULL);

	return source && source->match <= MX_SOURCE_TOUCHED ? g_steal_pointer(&source) : NULL;
}

static MxSource *read_archived(MxAnalysis *analysis, uint32_t function, const MxSourceQuery *query)
{
	const MxProfile *profile = analysis->profile;
	g_autofree char *name = mx_stored_source_name(profile->catalog, function, query->file);
	bool from_last = wants_last(analysis, function);
	guint count = profile->experiments->len;
	MxSource *first = NULL;

	for (guint i = 0; i < count; i++) {
		const MxExperiment *experiment =
			profile->experiments->pdata[from_last ? count - 1 - i : i];
		g_autoptr(GError) damage = NULL;
		g_autoptr(MxSource) copy =
			mx_stored_source_read(experiment->directory, name, &damage);

		if (damage)
			mx_analysis_warn(analysis, "%s", damage->message);
		if (copy && !first && from_last && experiment->group < profile->group_names->len)
			first = read_unarchived(analysis, query);
		if (!first)
			first = g_steal_pointer(&copy);
		else if (copy)
			note_other_version(first, copy, experiment);
	}
	return first;
}

static bool is_cython(const MxFunction *function)
{
	return function->symbol && strstr(function->symbol->mangled, "__pyx_");
}

static MxSource *search(MxAnalysis *analysis, uint32_t function, const char *file, GError **error)
{
	const MxCatalog *catalog = analysis->profile->catalog;
	const MxFunction *found = mx_function(catalog, function);
	MxSourceQuery query = {
		.file = file,
		.object = found->symbol ? mx_object(catalog, found->object) : NULL,
		.generated = is_cython(found) ? mx_function_source_file(catalog, function) : "",
		.is_java = found->method && found->method->runtime != MX_RUNTIME_CPYTHON,
	};

	/* Cython's files are named by generated C, which any experiment's archive may supply. */
	if (!*query.generated)
		query.own = mx_own_naming(analysis, query.object, file);
	if (strlen(file) >= PATH_MAX)
		mx_fail(error, MX_ERROR_CORRUPT, "the name of a source file is longer than a path");
	else if (*file == '<')
		mx_fail(error, MX_ERROR_UNSUPPORTED, "the code of %s came from no file", file);
	else
		return read_archived(analysis, function, &query)
			       ?: mx_finder_find(sources_of(analysis)->finder, &query, error);
	return NULL;
}

static Sought *seek(MxAnalysis *analysis, uint32_t function, const char *file)
{
	GHashTable *all = sources_of(analysis)->sought;
	g_autofree char *key = g_strdup_printf(
		"%u %d %s", mx_function(analysis->profile->catalog, function)->object,
		wants_last(analysis, function), file);
	Sought *sought = g_hash_table_lookup(all, key);

	if (sought)
		return sought;
	sought = g_new0(Sought, 1);
	sought->source = search(analysis, function, file, &sought->failure);
	if (sought->source && sought->source->warning)
		mx_analysis_warn(analysis, "%s", sought->source->warning);
	g_hash_table_insert(all, g_steal_pointer(&key), sought);
	return sought;
}

const MxSource *mx_source_find(MxAnalysis *analysis, uint32_t function, const char *file,
			       GError **error)
{
	MxCatalog *catalog = analysis->profile->catalog;
	const MxMethodRecord *method = mx_function(catalog, function)->method;
	g_autofree char *of_method = method && !file ? mx_method_file(method) : NULL;

	file = file ?: of_method ?: mx_function_source_file(catalog, function);
	if (!*file) {
		mx_fail(error, MX_ERROR_UNSUPPORTED, "the source file of %s is not known%s",
			mx_function_name(catalog, function, MX_NAME_LONG),
			method || mx_function(catalog, function)->symbol ? ": compile it with -g"
									 : "");
		return NULL;
	}

	const Sought *sought = seek(analysis, function, file);

	if (sought->failure)
		g_propagate_error(error, g_error_copy(sought->failure));
	return sought->source;
}

bool mx_source_cython_line(MxAnalysis *analysis, uint32_t function, const char *file, uint32_t line,
			   const char **pyx_file, uint32_t *pyx_line)
{
	const char *suffix = strrchr(file, '.');

	/* With line directives, DWARF already names Cython's source. */
	if (!suffix || suffix[1] != 'c' ||
	    !is_cython(mx_function(analysis->profile->catalog, function)))
		return false;

	Sought *sought = seek(analysis, function, file);

	if (!sought->source || sought->source->match == MX_SOURCE_DIFFERS)
		return false;
	if (!sought->spans)
		sought->spans = mx_cython_spans(sought->source, sources_of(analysis)->strings);

	const MxCythonSpan *span = mx_cython_span_at(sought->spans, line);

	if (span) {
		*pyx_file = span->file;
		*pyx_line = span->line;
	}
	return span;
}
