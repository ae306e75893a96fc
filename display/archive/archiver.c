#include "display/archive/archiver.h"

#include "common/base/error.h"
#include "common/base/fence.h"
#include "common/format/provenance.h"
#include "display/load/load.h"
#include "display/query/sources.h"
#include "display/shell/shell.h"
#include "display/source/trust.h"

MxArchiver *mx_archiver_new(void)
{
	MxArchiver archiver = {
		.objects = MX_TAKE_USED,
		.sources = MX_TAKE_USED,
		.search_path = g_ptr_array_new_with_free_func(g_free),
		.path_maps = g_ptr_array_new_with_free_func(g_free),
		.known_files = mx_known_files_new(),
		.refusals = g_ptr_array_new_with_free_func(g_free),
		.remarks = g_ptr_array_new_with_free_func(g_free),
		.unfound = g_ptr_array_new_with_free_func(g_free),
	};

	return g_memdup2(&archiver, sizeof(archiver));
}

void mx_archiver_free(MxArchiver *archiver)
{
	g_clear_pointer(&archiver->pattern, g_regex_unref);
	g_ptr_array_unref(archiver->search_path);
	g_ptr_array_unref(archiver->path_maps);
	g_hash_table_unref(archiver->known_files);
	g_ptr_array_unref(archiver->refusals);
	g_ptr_array_unref(archiver->remarks);
	g_ptr_array_unref(archiver->unfound);
	g_free(archiver);
}

bool mx_archiver_wants(const MxArchiver *archiver, const char *path)
{
	return !archiver->pattern || g_regex_match(archiver->pattern, path, 0, NULL);
}

static void remark(MxArchiver *archiver, const char *name, const char *verb, const GPtrArray *lines)
{
	for (guint i = 0; i < lines->len; i++)
		g_ptr_array_add(archiver->remarks,
				g_strconcat(name, verb, ": ", lines->pdata[i], NULL));
}

/* Sources are sought where `mx display` would seek them, so .mxrc counts. */
static bool set_paths(const MxArchiver *archiver, MxShell *shell, GError **error)
{
	if (!mx_shell_read_settings(shell, error))
		return !(error && *error) && mx_fail(error, MX_ERROR_USAGE, ".mxrc has an error");

	MxSourcePaths *paths = mx_source_paths(shell->analysis);

	for (guint i = 0; i < archiver->search_path->len; i++)
		mx_source_paths_add(paths, archiver->search_path->pdata[i]);
	for (guint i = 0; i < archiver->path_maps->len; i += 2)
		mx_source_paths_map(paths, archiver->path_maps->pdata[i],
				    archiver->path_maps->pdata[i + 1]);
	return true;
}

static bool archive(MxArchiver *archiver, const char *path, const char *name, GError **error)
{
	g_autoptr(MxProfile) loaded = mx_profile_new();
	MxProfile *profile = loaded;

	mx_profile_add_group(profile, name);
	if (!mx_load_checked(profile, path, error))
		return false;

	const MxExperiment *experiment = profile->experiments->pdata[0];
	g_autoptr(MxShell) shell = mx_shell_new();

	if (!experiment->finished && mx_is_being_recorded(path))
		return mx_fail(error, MX_ERROR_USAGE, "%s is still being recorded", name);
	remark(archiver, name, "", experiment->warnings);
	remark(archiver, name, " is damaged", experiment->damage);
	shell->analysis = mx_analysis_new(g_steal_pointer(&loaded));
	/* Behind the fence, the paths also say which objects may be read. */
	if ((archiver->sources != MX_TAKE_NONE || mx_fence_is_raised()) &&
	    !set_paths(archiver, shell, error))
		return false;

	g_autoptr(MxArchiveStore) store = mx_store_open(path, archiver->known_files, error);

	if (!store || !mx_archive_objects(archiver, profile, store, error) ||
	    !mx_archive_sources(archiver, shell->analysis, store, error))
		return false;
	archiver->bytes_added += store->bytes;
	return true;
}

bool mx_archiver_run(MxArchiver *archiver, const char *path, const char *name, GError **error)
{
	g_autoptr(GPtrArray) alone = g_ptr_array_new();
	guint unfound = archiver->unfound->len;

	g_ptr_array_add(alone, (char *)path);
	mx_trust_fence(alone);

	bool is_own = !mx_fence_is_raised();

	/* A copy is about to differ from its original. */
	if (is_own && !mx_provenance_is_claimed(path))
		mx_provenance_claim(path, path);

	bool done = archive(archiver, path, name, error);

	mx_fence_lower();
	archiver->missed_for_others |= !is_own && archiver->unfound->len > unfound;
	return done;
}
