/* Archives source files. */
#include "display/query/sources.h"
#include "common/format/layout.h"
#include "display/archive/archiver.h"
#include "display/archive/source-list.h"
#include "display/source/stored.h"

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

	g_autoptr(GArray) wanted = mx_sources_wanted(analysis, archiver->sources == MX_TAKE_ALL);
	MxSourceMatch worst = archiver->trust_newer ? MX_SOURCE_NEWER : MX_SOURCE_TOUCHED;

	for (guint i = 0; i < wanted->len; i++) {
		const MxWantedSource *each = &g_array_index(wanted, MxWantedSource, i);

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
