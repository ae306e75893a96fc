#include "display/source/finder.h"

#include "common/base/fence.h"
#include "display/source/checksums.h"
#include "display/source/java.h"
#include "display/source/text.h"
#include "display/source/zip.h"

typedef struct {
	bool is_directory, may_be_zip;
	MxZip *zip;
} Root;

struct MxFinder {
	const MxProfile *profile;
	GPtrArray *java_roots[2]; /* of all experiments and of the own ones; listed on first use */
	GHashTable *roots;        /* Root by its path */
	GHashTable *checksums;    /* those of each MxModule */
};

static void free_root(void *data)
{
	g_autofree Root *root = data;

	mx_zip_free(root->zip);
}

MxFinder *mx_finder_new(const MxProfile *profile)
{
	MxFinder *finder = g_new0(MxFinder, 1);

	finder->profile = profile;
	finder->roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_root);
	finder->checksums =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
	return finder;
}

void mx_finder_free(MxFinder *finder)
{
	for (size_t i = 0; i < G_N_ELEMENTS(finder->java_roots); i++)
		g_clear_pointer(&finder->java_roots[i], g_ptr_array_unref);
	g_hash_table_unref(finder->roots);
	g_hash_table_unref(finder->checksums);
	g_free(finder);
}

static bool admit(const MxFinder *finder, const MxSourceQuery *query, const char *path)
{
	if (!query->own)
		return mx_trust_allows_source(finder->profile, path);
	if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
		mx_fence_add(path);
	return true;
}

/* NULL if it is a file that this query may not read. */
static const Root *open_root(MxFinder *finder, const MxSourceQuery *query, const char *path)
{
	Root *root = g_hash_table_lookup(finder->roots, path);

	if (!root) {
		root = g_new0(Root, 1);
		root->is_directory = !*path || g_file_test(path, G_FILE_TEST_IS_DIR);
		root->may_be_zip = !root->is_directory && g_file_test(path, G_FILE_TEST_EXISTS);
		g_hash_table_insert(finder->roots, g_strdup(path), root);
	}
	if (!root->may_be_zip)
		return root;
	if (!admit(finder, query, path))
		return NULL;
	root->zip = root->zip ?: mx_zip_open(path);
	root->may_be_zip = root->zip;
	return root;
}

/* Sets @error only if there is such a file. */
static MxSource *read_candidate(MxFinder *finder, const MxSourceQuery *query,
				const MxCandidate *candidate, int64_t *mtime, GError **error)
{
	const Root *root = open_root(finder, query, candidate->root);
	const char *entry = root && root->zip ? mx_zip_find(root->zip, candidate->name) : NULL;

	if (!root || (!root->is_directory && !entry))
		return NULL;

	g_autofree char *path = g_build_filename(candidate->root, entry ?: candidate->name, NULL);

	if (!entry && !(g_file_test(path, G_FILE_TEST_EXISTS) && admit(finder, query, path)))
		return NULL;

	g_autofree char *whole = g_canonicalize_filename(path, NULL);
	GBytes *bytes = entry ? mx_zip_read(root->zip, entry, whole, mtime, error)
			      : mx_source_read_file(path, mtime, error);

	return bytes ? mx_source_new(whole, bytes, error) : NULL;
}

static const char *find_checksum(MxFinder *finder, const MxSourceQuery *query)
{
	MxModule *module = query->object ? query->object->module : NULL;

	if (!module)
		return NULL;
	if (!g_hash_table_contains(finder->checksums, module))
		g_hash_table_insert(finder->checksums, module,
				    mx_checksums_read(mx_module_dwarf(module)));
	return mx_checksums_find(g_hash_table_lookup(finder->checksums, module), query->file);
}

static void doubt(MxSource *source, MxSourceMatch match, const char *reason, const char *name)
{
	if (match <= source->match)
		return;
	g_free(source->warning);
	source->match = match;
	source->warning = g_strdup_printf("%s %s %s, so its lines may not be those that ran",
					  source->path, reason, name);
}

static void judge_by_time(const MxProfile *profile, const MxSourceQuery *query, MxSource *source,
			  int64_t mtime)
{
	int64_t built = query->object ? mx_module_object(query->object->module)->mtime : 0;

	if (built && mtime > built)
		doubt(source, MX_SOURCE_NEWER, "is newer than", query->object->name);
	for (guint i = 0; !built && i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];
		int64_t start = experiment->manifest->realtime_ns;

		if (query->experiment && query->experiment != experiment)
			continue;
		if (mtime > start && (uint64_t)mtime - start > (uint64_t)experiment->duration)
			doubt(source, MX_SOURCE_NEWER, "is newer than", "the run");
		else if (mtime > start)
			doubt(source, MX_SOURCE_TOUCHED, "was changed during", "the run");
	}
}

static bool is_namesake(const MxSourceQuery *query, const MxCandidate *candidate,
			const MxSource *source)
{
	return query->is_java && !g_str_has_suffix(candidate->name, query->file) &&
	       !mx_java_declares_package(source->lines, source->line_count, query->file);
}

MxSource *mx_finder_find(MxFinder *finder, const MxSourceQuery *query, GError **error)
{
	const MxProfile *profile = finder->profile;
	GPtrArray **java_roots = &finder->java_roots[query->own != NULL];

	if (query->is_java && !*java_roots)
		*java_roots = mx_java_source_roots(profile, query->own);

	g_autoptr(GArray) candidates = mx_source_candidates(profile, query, *java_roots);
	const char *checksum = find_checksum(finder, query);
	g_autoptr(MxSource) different = NULL;
	g_autoptr(GError) problem = NULL;

	for (guint i = 0; i < candidates->len; i++) {
		const MxCandidate *candidate = &g_array_index(candidates, MxCandidate, i);
		int64_t mtime = 0;
		g_autoptr(MxSource) source =
			read_candidate(finder, query, candidate, &mtime, problem ? NULL : &problem);

		if (!source || is_namesake(query, candidate, source))
			continue;
		if (!checksum)
			judge_by_time(profile, query, source, mtime);
		if (!checksum || mx_source_has_checksum(source, checksum))
			return g_steal_pointer(&source);
		if (!different)
			different = g_steal_pointer(&source);
	}
	if (different)
		doubt(different, MX_SOURCE_DIFFERS, "differs from the file that was compiled into",
		      query->object->name);
	else if (problem)
		g_propagate_error(error, g_steal_pointer(&problem));
	else if (mx_fence_is_raised() && !query->own)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
			    "cannot find the source file %s in an experiment that is not your "
			    "own: " MX_FENCE_ADVICE,
			    query->file);
	else
		g_set_error(
			error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
			"cannot find the source file %s: say where it is with addpath or pathmap",
			query->file);
	return g_steal_pointer(&different);
}
