#include "common/format/merged.h"

#include "common/base/error.h"
#include "common/format/document.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"

typedef struct {
	char *format;
	int64_t version;
	char **origins;
} Manifest;

static const MxMember members[] = {
	{ "format", NULL, MX_MEMBER_STRING, offsetof(Manifest, format) },
	{ "version", NULL, MX_MEMBER_INTEGER, offsetof(Manifest, version) },
	{ "parts", NULL, MX_MEMBER_STRINGS, offsetof(Manifest, origins) },
	{ 0 },
};

char *mx_part_path(const char *directory, unsigned number)
{
	g_autofree char *name = g_strdup_printf("%u", number);

	return g_build_filename(directory, MX_PATH_PARTS, name, NULL);
}

char *mx_merged_whole(const char *directory)
{
	g_autofree char *parts = g_path_get_dirname(directory);
	g_autofree char *whole = g_path_get_dirname(parts);

	return g_str_has_suffix(parts, "/" MX_PATH_PARTS) && mx_is_experiment(whole)
		       ? g_steal_pointer(&whole)
		       : NULL;
}

char **mx_experiment_parts(const char *directory, GError **error)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_MANIFEST, NULL);
	json_auto_t *document = mx_manifest_load(directory, NULL);
	size_t count = json_array_size(json_object_get(document, "parts"));

	if (g_strcmp0(json_string_value(json_object_get(document, "format")), MX_FORMAT_MERGED))
		return g_strdupv((char *[]){ (char *)directory, NULL });
	if (json_integer_value(json_object_get(document, "version")) > MX_FORMAT_VERSION) {
		mx_fail(error, MX_ERROR_UNSUPPORTED, "%s was merged by a newer mx: use that",
			directory);
		return NULL;
	}
	if (!count || count > MX_MAX_PARTS) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is damaged: it must list 1 to %d parts", path,
			MX_MAX_PARTS);
		return NULL;
	}

	char **parts = g_new0(char *, count + 1);

	for (size_t i = 0; i < count; i++)
		parts[i] = mx_part_path(directory, i + 1);
	return parts;
}

GBytes *mx_merged_manifest_to_json(char **origins)
{
	json_auto_t *document = json_object();

	mx_document_set(document, members,
			&(Manifest){ MX_FORMAT_MERGED, MX_FORMAT_VERSION, origins });
	return mx_document_dump(document);
}
