#include "common/format/packed.h"

#include <sys/stat.h>
#include <zip.h>

#include "common/base/error.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"

/* parts/N/processes/N/threads is five deep. */
#define MAX_DEPTH 8
/* Streams are compressed already, and objects gain little from more. */
#define COMPRESSION_LEVEL 3

typedef struct {
	bool (*may_go_on)(GError **error);
	GError *reason;
} Watch;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)

char *mx_packed_name(const char *directory)
{
	g_autofree char *name = g_path_get_basename(directory);
	g_autofree char *path = g_str_equal(name, ".") || g_str_equal(name, "..")
					? g_canonicalize_filename(directory, NULL)
					: g_strdup(directory);

	for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
		path[--length] = '\0';
	return g_strconcat(path, MX_SUFFIX_PACKED, NULL);
}

static bool add_file(zip_t *zip, const char *path, const char *name, GError **error)
{
	zip_source_t *source = zip_source_file(zip, path, 0, 0);
	int64_t index = source ? zip_file_add(zip, name, source, 0) : -1;

	if (index < 0) {
		zip_source_free(source);
		return mx_fail(error, MX_ERROR_CORRUPT, "cannot pack %s: %s", path,
			       zip_strerror(zip));
	}
	zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, COMPRESSION_LEVEL);
	return true;
}

static bool add_directory(zip_t *zip, const char *path, const char *name, unsigned depth,
			  GError **error)
{
	if (depth > MAX_DEPTH)
		return mx_fail(error, MX_ERROR_CORRUPT, "%s is deeper than the limit of %d", path,
			       MAX_DEPTH);

	g_autoptr(GDir) entries = g_dir_open(path, 0, error);

	for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
		g_autofree char *from = g_build_filename(path, entry, NULL);
		g_autofree char *to = g_build_filename(name, entry, NULL);
		struct stat status;

		if (lstat(from, &status) < 0)
			return mx_fail_errno(error, "cannot read %s", from);
		if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
			return mx_fail(error, MX_ERROR_CORRUPT, "%s is a link or a special file",
				       from);
		if (S_ISDIR(status.st_mode) ? !add_directory(zip, from, to, depth + 1, error)
					    : !add_file(zip, from, to, error))
			return false;
	}
	return entries;
}

static int is_cancelled(G_GNUC_UNUSED zip_t *zip, void *context)
{
	Watch *watch = context;

	return watch->reason || (watch->may_go_on && !watch->may_go_on(&watch->reason));
}

bool mx_pack(const char *directory, const char *path, bool (*may_go_on)(GError **error),
	     GError **error)
{
	g_autofree char *whole_path = g_canonicalize_filename(directory, NULL);
	g_autofree char *name = g_path_get_basename(whole_path);
	Watch watch = { may_go_on, NULL };

	if (mx_is_being_recorded(directory))
		return mx_fail(error, MX_ERROR_USAGE, "%s is still being recorded", directory);
	if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
		return mx_fail(error, MX_ERROR_USAGE,
			       "%s exists; remove it, or choose another name", path);

	g_autoptr(zip_t) zip = zip_open(path, ZIP_CREATE | ZIP_EXCL, NULL);

	if (!zip)
		return mx_fail_errno(error, "cannot create %s", path);
	if (!add_directory(zip, directory, name, 0, error))
		return false;
	zip_register_cancel_callback_with_state(zip, is_cancelled, NULL, &watch);
	if (zip_close(zip) == 0) {
		zip = NULL;
		g_clear_error(&watch.reason);
		return true;
	}
	if (!watch.reason)
		return mx_fail(error, MX_ERROR_CORRUPT, "cannot pack %s as %s: %s", directory, path,
			       zip_strerror(zip));
	g_propagate_error(error, watch.reason);
	return false;
}
