#include "display/source/source.h"

#include <limits.h>
#include <string.h>

#include "common/base/error.h"
#include "display/source/cython.h"
#include "display/source/finder.h"
#include "display/source/stored.h"
#include "display/source/text.h"

typedef struct {
	MxSource *source;
	GError *failure;
	GArray *spans; /* MxCythonSpan; read on first use */
} SearchResult;

struct MxSources {
	MxProfile *profile;
	GPtrArray *warnings;
	const MxSourcePaths *paths;
	bool compares_groups;
	MxOwn *own; /* or NULL */
	MxFinder *finder;
	GHashTable *results; /* by "OBJECT IS_COMPARED FILE" */
	unsigned paths_version;
	GStringChunk *strings;
};

static void free_result(void *data)
{
	g_autofree SearchResult *result = data;

	mx_source_free(result->source);
	g_clear_error(&result->failure);
	g_clear_pointer(&result->spans, g_array_unref);
}

MxSources *mx_sources_new(MxProfile *profile, GPtrArray *warnings)
{
	MxSources sources = {
		.profile = profile,
		.warnings = warnings,
		.own = mx_own_find(profile),
		.finder = mx_finder_new(profile),
		.results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_result),
		.strings = g_string_chunk_new(256),
	};

	return g_memdup2(&sources, sizeof(sources));
}

void mx_sources_free(MxSources *sources)
{
	g_clear_pointer(&sources->own, mx_own_free);
	mx_finder_free(sources->finder);
	g_hash_table_unref(sources->results);
	g_string_chunk_free(sources->strings);
	g_free(sources);
}

void mx_sources_set(MxSources *sources, const MxSourcePaths *paths, bool compares_groups)
{
	if (sources->paths_version != paths->version)
		g_hash_table_remove_all(sources->results);
	sources->paths = paths;
	sources->paths_version = paths->version;
	sources->compares_groups = compares_groups;
}

/* Java's and Python's files have one name in every run, and a comparison shows the last side's. */
static bool wants_last(const MxSources *sources, uint32_t function)
{
	return mx_function(sources->profile->catalog, function)->method && sources->compares_groups;
}

static void note_other_version(MxSource *shown, const MxSource *other,
			       const MxExperiment *experiment)
{
	if (!shown->warning && !g_bytes_equal(other->bytes, shown->bytes))
		shown->warning = g_strdup_printf("%s ran another version of %s than the one shown",
						 experiment->path, shown->path);
}

/* A side that was not archived ran the file as it is now, if that is older than its run. */
static MxSource *read_unarchived(MxSources *sources, const MxSourceQuery *query)
{
	const GPtrArray *experiments = sources->profile->experiments;
	MxSourceQuery last = *query;

	last.experiment = experiments->pdata[experiments->len - 1];

	g_autoptr(MxSource) source = mx_finder_find(sources->finder, &last, NULL);

	return source && source->match <= MX_SOURCE_TOUCHED ? g_steal_pointer(&source) : NULL;
}

static MxSource *read_archived(MxSources *sources, uint32_t function, const MxSourceQuery *query)
{
	const MxProfile *profile = sources->profile;
	g_autofree char *name = mx_stored_source_name(profile->catalog, function, query->file);
	bool from_last = wants_last(sources, function);
	guint count = profile->experiments->len;
	MxSource *first = NULL;

	for (guint i = 0; i < count; i++) {
		const MxExperiment *experiment =
			profile->experiments->pdata[from_last ? count - 1 - i : i];
		g_autoptr(GError) damage = NULL;
		g_autoptr(MxSource) copy =
			mx_stored_source_read(experiment->directory, name, &damage);

		if (damage)
			g_ptr_array_add(sources->warnings, g_strdup(damage->message));
		if (copy && !first && from_last && experiment->group < profile->group_names->len)
			first = read_unarchived(sources, query);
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

static MxSource *search(MxSources *sources, uint32_t function, const char *file, GError **error)
{
	const MxCatalog *catalog = sources->profile->catalog;
	const MxFunction *found = mx_function(catalog, function);
	MxSourceQuery query = {
		.file = file,
		.paths = sources->paths,
		.object = found->symbol ? mx_object(catalog, found->object) : NULL,
		.generated = is_cython(found) ? mx_function_source_file(catalog, function) : "",
		.is_java = found->method && found->method->runtime != MX_RUNTIME_CPYTHON,
	};

	/* Cython's files are named by generated C, which any experiment's archive may supply. */
	if (!*query.generated && sources->own && mx_own_names(sources->own, query.object, file))
		query.own = sources->own;
	if (strlen(file) >= PATH_MAX)
		mx_fail(error, MX_ERROR_CORRUPT, "the name of a source file is longer than a path");
	else if (*file == '<')
		mx_fail(error, MX_ERROR_UNSUPPORTED, "the code of %s came from no file", file);
	else
		return read_archived(sources, function, &query)
			       ?: mx_finder_find(sources->finder, &query, error);
	return NULL;
}

static SearchResult *search_once(MxSources *sources, uint32_t function, const char *file)
{
	GHashTable *all = sources->results;
	g_autofree char *key = g_strdup_printf(
		"%u %d %s", mx_function(sources->profile->catalog, function)->object,
		wants_last(sources, function), file);
	SearchResult *result = g_hash_table_lookup(all, key);

	if (result)
		return result;
	result = g_new0(SearchResult, 1);
	result->source = search(sources, function, file, &result->failure);
	if (result->source && result->source->warning)
		g_ptr_array_add(sources->warnings, g_strdup(result->source->warning));
	g_hash_table_insert(all, g_steal_pointer(&key), result);
	return result;
}

const MxSource *mx_source_find(MxSources *sources, uint32_t function, const char *file,
			       GError **error)
{
	MxCatalog *catalog = sources->profile->catalog;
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

	const SearchResult *result = search_once(sources, function, file);

	if (result->failure)
		g_propagate_error(error, g_error_copy(result->failure));
	return result->source;
}

bool mx_source_cython_line(MxSources *sources, uint32_t function, const char *file, uint32_t line,
			   const char **pyx_file, uint32_t *pyx_line)
{
	const char *suffix = strrchr(file, '.');

	/* With line directives, DWARF already names Cython's source. */
	if (!suffix || suffix[1] != 'c' ||
	    !is_cython(mx_function(sources->profile->catalog, function)))
		return false;

	SearchResult *result = search_once(sources, function, file);

	if (!result->source || result->source->match == MX_SOURCE_DIFFERS)
		return false;
	if (!result->spans)
		result->spans = mx_cython_spans(result->source, sources->strings);

	const MxCythonSpan *span = mx_cython_span_at(result->spans, line);

	if (span) {
		*pyx_file = span->file;
		*pyx_line = span->line;
	}
	return span;
}
