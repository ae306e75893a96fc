#include "common/format/packed.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zip.h>

#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/format/document.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"

/* parts/N/processes/N/threads is five deep. */
#define MAX_DEPTH 8
/* Streams are compressed already, and objects gain little from more. */
#define COMPRESSION_LEVEL 3
#define DRAFT_PREFIX ".mx-pack-"

typedef struct {
	zip_t *zip;
	MxPackOptions options;
	GError *reason; /* for which it was cancelled */
} Packing;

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

/* Whether the command in @document, which is the file @name, was typed after mx collect. */
static bool was_typed(const json_t *document, const char *name)
{
	if (g_str_equal(name, MX_PATH_PROCESS))
		return !g_strcmp0(json_string_value(json_object_get(document, "origin")), "launch");
	return !json_is_true(json_object_get(json_object_get(document, "settings"), "attached"));
}

/* NULL if the file at @path can go as it is. One that is damaged is not made to look sound. */
static zip_source_t *without_arguments(zip_t *zip, const char *path)
{
	static const MxMember members[] = { { "command", NULL, MX_MEMBER_STRINGS, 0 }, { 0 } };
	g_autofree char *name = g_path_get_basename(path);
	bool has_command =
		g_str_equal(name, MX_PATH_PROCESS) || g_str_equal(name, MX_PATH_MANIFEST);
	json_auto_t *document = has_command ? mx_document_load(path, NULL) : NULL;
	g_auto(GStrv) command = NULL;

	if (!document || was_typed(document, name) ||
	    !mx_document_get(document, members, &command, NULL))
		return NULL;

	g_auto(GStrv) bare = mx_text_without_arguments((const char *const *)command);
	size_t size;

	mx_document_set(document, members, &bare);

	void *text = g_bytes_unref_to_data(mx_document_dump(document), &size);

	return zip_source_buffer(zip, text, size, true);
}

/* unzip gives an entry this mode, whatever the umask. */
static void note_mode(const Packing *packing, int64_t index, mode_t mode)
{
	mode_t hidden = packing->options.is_shared ? 0 : 077;

	zip_file_set_external_attributes(packing->zip, index, 0, ZIP_OPSYS_UNIX,
					 (mode & ~hidden) << 16);
}

static bool add_file(const Packing *packing, const char *path, const char *name, GError **error)
{
	zip_t *zip = packing->zip;
	bool hides = !packing->options.with_arguments;
	zip_source_t *source =
		(hides ? without_arguments(zip, path) : NULL) ?: zip_source_file(zip, path, 0, 0);
	int64_t index = source ? zip_file_add(zip, name, source, 0) : -1;

	if (index < 0) {
		zip_source_free(source);
		return mx_fail(error, MX_ERROR_CORRUPT, "cannot pack %s: %s", path,
			       zip_strerror(zip));
	}
	zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, COMPRESSION_LEVEL);
	note_mode(packing, index, S_IFREG | 0644);
	return true;
}

static bool add_directory(const Packing *packing, const char *path, const char *name,
			  unsigned depth, GError **error)
{
	if (depth > MAX_DEPTH)
		return mx_fail(error, MX_ERROR_CORRUPT, "%s is deeper than the limit of %d", path,
			       MAX_DEPTH);

	g_autoptr(GDir) entries = g_dir_open(path, 0, error);

	for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
		g_autofree char *from = g_build_filename(path, entry, NULL);
		g_autofree char *to = g_build_filename(name, entry, NULL);
		struct stat status;

		if (g_str_equal(entry, MX_PATH_PROVENANCE))
			continue;
		if (lstat(from, &status) < 0)
			return mx_fail_errno(error, "cannot read %s", from);
		if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
			return mx_fail(error, MX_ERROR_CORRUPT, "%s is a link or a special file",
				       from);
		if (S_ISDIR(status.st_mode) ? !add_directory(packing, from, to, depth + 1, error)
					    : !add_file(packing, from, to, error))
			return false;
	}
	return entries;
}

static int is_cancelled(G_GNUC_UNUSED zip_t *zip, void *context)
{
	Packing *packing = context;

	return packing->reason ||
	       (packing->options.may_go_on && !packing->options.may_go_on(&packing->reason));
}

static bool write_zip(const char *directory, const char *path, const char *draft,
		      MxPackOptions options, GError **error)
{
	g_autofree char *whole_path = g_canonicalize_filename(directory, NULL);
	g_autofree char *name = g_path_get_basename(whole_path);
	g_autoptr(zip_t) zip = zip_open(draft, ZIP_CREATE | ZIP_EXCL, NULL);
	Packing packing = { zip, options, NULL };

	if (!zip)
		return mx_fail_errno(error, "cannot create %s", path);
	note_mode(&packing, zip_dir_add(zip, name, 0), S_IFDIR | 0755);
	if (!add_directory(&packing, directory, name, 0, error))
		return false;
	zip_register_cancel_callback_with_state(zip, is_cancelled, NULL, &packing);
	if (zip_close(zip) == 0) {
		zip = NULL;
		g_clear_error(&packing.reason);
		return true;
	}
	if (!packing.reason)
		return mx_fail(error, MX_ERROR_CORRUPT, "cannot pack %s as %s: %s", directory, path,
			       zip_strerror(zip));
	g_propagate_error(error, packing.reason);
	return false;
}

static bool publish(const char *draft, const char *path, bool is_shared, GError **error)
{
	mx_autofd int fd = open(draft, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);

	if (!is_shared)
		fchmod(fd, mx_file_mode(false));
	mx_give_to_caller(fd);
	return rename(draft, path) == 0 || mx_fail_errno(error, "cannot create %s", path);
}

/* libzip chooses the mode of its file, so that is written in a directory that hides it. */
bool mx_pack(const char *directory, const char *path, MxPackOptions options, GError **error)
{
	g_autofree char *parent = g_path_get_dirname(path);
	g_autofree char *hidden = g_build_filename(parent, DRAFT_PREFIX "XXXXXX", NULL);

	if (mx_is_being_recorded(directory))
		return mx_fail(error, MX_ERROR_USAGE, "%s is still being recorded", directory);
	if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
		return mx_fail(error, MX_ERROR_USAGE,
			       "%s exists; remove it, or choose another name", path);
	if (!g_mkdtemp(hidden))
		return mx_fail_errno(error, "cannot create %s", path);

	g_autofree char *draft = g_build_filename(hidden, "draft", NULL);
	bool is_packed = write_zip(directory, path, draft, options, error) &&
			 publish(draft, path, options.is_shared, error);

	mx_remove_tree(hidden);
	return is_packed;
}
