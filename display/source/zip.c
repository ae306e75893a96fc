#include "display/source/zip.h"

#include <zip.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"
#include "display/source/text.h"

struct MxZip {
	GBytes *mapped;
	zip_t *file;
	time_t mtime;
	GHashTable *nested; /* entries by their name below the first directory */
};

static zip_t *open_mapped(GBytes *mapped)
{
	zip_source_t *bytes = zip_source_buffer_create(g_bytes_get_data(mapped, NULL),
						       g_bytes_get_size(mapped), 0, NULL);
	zip_t *file = bytes ? zip_open_from_source(bytes, ZIP_RDONLY, NULL) : NULL;

	if (!file)
		zip_source_free(bytes);
	return file;
}

MxZip *mx_zip_open(const char *path)
{
	struct stat status;
	/* A class path may have more jars than a process has descriptors. */
	g_autoptr(GBytes) mapped =
		stat(path, &status) == 0 && status.st_size ? mx_map_regular(path, NULL) : NULL;
	zip_t *file = mapped ? open_mapped(mapped) : NULL;

	if (!file)
		return NULL;

	MxZip zip = { g_steal_pointer(&mapped), file, status.st_mtime,
		      g_hash_table_new(g_str_hash, g_str_equal) };

	for (zip_int64_t i = zip_get_num_entries(file, 0); i-- > 0;) {
		const char *entry = zip_get_name(file, i, 0);
		const char *slash = entry ? strchr(entry, '/') : NULL;

		if (slash && !g_str_has_suffix(entry, ".class"))
			g_hash_table_insert(zip.nested, (char *)slash + 1, (char *)entry);
	}
	return g_memdup2(&zip, sizeof(zip));
}

const char *mx_zip_find(const MxZip *zip, const char *name)
{
	zip_int64_t index = zip_name_locate(zip->file, name, 0);

	if (index >= 0)
		return zip_get_name(zip->file, index, 0);
	/* Without a package, the name would match a class of any one-word package. */
	return strchr(name, '/') ? g_hash_table_lookup(zip->nested, name) : NULL;
}

GBytes *mx_zip_read(MxZip *zip, const char *entry, const char *path, int64_t *mtime, GError **error)
{
	zip_stat_t status = { 0 };
	bool is_listed = zip_stat(zip->file, entry, 0, &status) == 0;

	if (!mx_source_check_size(path, status.size, error))
		return NULL;

	zip_file_t *file = is_listed ? zip_fopen(zip->file, entry, 0) : NULL;
	g_autofree char *bytes = g_malloc(status.size + 1);
	/* Asking for more finds an entry that understates its size, and has its CRC checked. */
	zip_int64_t size = file ? zip_fread(file, bytes, status.size + 1) : -1;
	bool is_whole = size == (zip_int64_t)status.size && zip_fread(file, bytes + size, 1) == 0;

	if (file)
		zip_fclose(file);
	if (!is_whole) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is damaged or encrypted", path);
		return NULL;
	}
	/* An entry's time has no zone, but can't be later than the file's. */
	*mtime = MIN(status.mtime, zip->mtime) * MX_SECOND;
	return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

void mx_zip_free(MxZip *zip)
{
	if (!zip)
		return;
	g_hash_table_unref(zip->nested);
	zip_discard(zip->file);
	g_bytes_unref(zip->mapped);
	g_free(zip);
}
