#include "display/source/stored.h"

#include <unistd.h>

#include "common/base/error.h"
#include "common/format/document.h"
#include "common/format/layout.h"
#include "display/source/text.h"

typedef struct {
	char *path;
	char *md5;
	char *warning;
} Origin;

static const MxMember origin_members[] = {
	{ "path", NULL, MX_MEMBER_STRING, offsetof(Origin, path) },
	{ "md5", NULL, MX_MEMBER_STRING, offsetof(Origin, md5) },
	{ "warning", NULL, MX_MEMBER_STRING, offsetof(Origin, warning) },
	{ 0 },
};

static void clear_origin(Origin *origin)
{
	mx_document_clear(origin_members, origin);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Origin, clear_origin)

char *mx_stored_source_name(const MxCatalog *catalog, uint32_t function, const char *file)
{
	MxModule *module = mx_object(catalog, mx_function(catalog, function)->object)->module;
	const MxObjectRecord *object = module ? mx_module_object(module) : NULL;
	const char *build = !object ? "" : *object->archive ? object->archive : object->path;
	g_autofree char *key = g_strconcat(build, "\n", file, NULL);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
	g_autofree char *base = g_path_get_basename(file);

	g_strcanon(base, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-._", '_');
	return g_strdup_printf(MX_PREFIX_SOURCE "%.32s.%.100s", hash, base);
}

static MxSource *read_copy(const char *path, const char *origin_path, GError **error)
{
	json_auto_t *document = mx_document_load(origin_path, error);
	g_auto(Origin) origin = { 0 };
	int64_t mtime;

	if (!document || !mx_document_get(document, origin_members, &origin, error))
		return NULL;

	GBytes *bytes = mx_source_read_file(path, &mtime, error);
	g_autoptr(MxSource) source = bytes ? mx_source_new(origin.path, bytes, error) : NULL;

	if (!source)
		return NULL;
	if (!mx_source_has_checksum(source, origin.md5)) {
		mx_fail(error, MX_ERROR_CORRUPT, "its checksum has changed");
		return NULL;
	}
	source->archived = true;
	if (*origin.warning) {
		source->match = MX_SOURCE_TOUCHED;
		source->warning = g_steal_pointer(&origin.warning);
	}
	return g_steal_pointer(&source);
}

MxSource *mx_stored_source_read(const char *experiment, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(experiment, MX_PATH_ARCHIVE, name, NULL);
	g_autofree char *origin_path = g_strconcat(path, MX_SUFFIX_ORIGIN, NULL);

	/* It is written last. */
	if (access(origin_path, F_OK) < 0)
		return NULL;

	MxSource *source = read_copy(path, origin_path, error);

	if (!source)
		g_prefix_error(error, "the archived source %s is damaged: ", path);
	return source;
}

GBytes *mx_stored_source_origin(const MxSource *source)
{
	g_autofree char *md5 = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, source->bytes);
	json_auto_t *document = json_object();

	mx_document_set(document, origin_members, &(Origin){ source->path, md5, source->warning });
	return mx_document_dump(document);
}

void mx_stored_source_paths(const char *experiment, GHashTable *paths)
{
	g_autofree char *archive = g_build_filename(experiment, MX_PATH_ARCHIVE, NULL);
	g_autoptr(GDir) entries = g_dir_open(archive, 0, NULL);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		if (!g_pattern_match_simple(MX_PREFIX_SOURCE "*" MX_SUFFIX_ORIGIN, name))
			continue;

		g_autofree char *path = g_build_filename(archive, name, NULL);
		json_auto_t *document = mx_document_load(path, NULL);
		g_auto(Origin) origin = { 0 };

		if (document && mx_document_get(document, origin_members, &origin, NULL))
			g_hash_table_add(paths, g_steal_pointer(&origin.path));
	}
}
