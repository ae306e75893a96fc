#include "common/format/packed.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <zip.h>

#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/document.h"
#include "common/format/layout.h"

/* NAME/parts/N/processes/N/threads/FILE has seven. */
#define MAX_NAME_PARTS 12
/* Beyond the allowance, a file that grows this many times is a bomb. Real ones grow 2 to 5 times.
 */
#define MAX_GROWTH 200
#define GROWTH_ALLOWANCE (UINT64_C(256) << 20)

typedef struct {
	const char *path;
	zip_t *zip;
	uint64_t size;
	char *prefix; /* of the experiment's entries: "", or ending in a slash */
} Packed;

static void clear_packed(Packed *packed)
{
	g_clear_pointer(&packed->zip, zip_discard);
	g_free(packed->prefix);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packed, clear_packed)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

char *mx_packed_file(const char *path)
{
	g_autofree char *parts = g_path_get_dirname(path);
	g_autofree char *whole = g_path_get_dirname(parts);

	if (g_str_has_suffix(parts, "/" MX_PATH_PARTS) &&
	    g_file_test(whole, G_FILE_TEST_IS_REGULAR))
		return g_steal_pointer(&whole);
	return g_strdup(path);
}

bool mx_is_packed(const char *path)
{
	g_autofree char *file = mx_packed_file(path);
	struct stat status;
	mx_autofd int fd = mx_open_regular(file, &status, NULL);
	char magic[4];

	return fd >= 0 && read(fd, magic, sizeof(magic)) == sizeof(magic) &&
	       !memcmp(magic, "PK\3\4", sizeof(magic));
}

static const char *entry_name(const Packed *packed, uint64_t index)
{
	return zip_get_name(packed->zip, index, ZIP_FL_ENC_RAW) ?: "";
}

static uint64_t count_entries(const Packed *packed)
{
	return zip_get_num_entries(packed->zip, 0);
}

static bool find_prefix(Packed *packed, GError **error)
{
	if (zip_name_locate(packed->zip, MX_PATH_MANIFEST, ZIP_FL_ENC_RAW) >= 0) {
		packed->prefix = g_strdup("");
		return true;
	}
	for (uint64_t i = 0; i < count_entries(packed); i++) {
		const char *name = entry_name(packed, i), *slash = strchr(name, '/');

		if (!slash || !g_str_equal(slash + 1, MX_PATH_MANIFEST))
			continue;
		if (packed->prefix)
			return mx_fail(error, MX_ERROR_CORRUPT,
				       "%s holds several experiments; mx merge makes one of them",
				       packed->path);
		packed->prefix = g_strndup(name, slash + 1 - name);
	}
	packed->prefix = packed->prefix ?: g_strdup("");
	return true;
}

static bool open_packed(Packed *packed, const char *path, GError **error)
{
	g_autofree char *file = mx_packed_file(path);
	struct stat status;
	mx_autofd int fd = mx_open_regular(file, &status, error);
	int code;

	if (fd < 0)
		return false;
	*packed = (Packed){ path, zip_fdopen(fd, 0, &code), status.st_size, NULL };
	if (!packed->zip) {
		zip_error_t problem;

		zip_error_init_with_code(&problem, code);
		mx_fail(error, MX_ERROR_CORRUPT, "%s is cut short, damaged or not a zip file: %s",
			file, zip_error_strerror(&problem));
		zip_error_fini(&problem);
		return false;
	}
	fd = -1;
	if (!find_prefix(packed, error))
		return false;
	if (!g_str_equal(file, path)) {
		g_autofree char *number = g_path_get_basename(path), *whole = packed->prefix;

		packed->prefix = g_strconcat(whole, MX_PATH_PARTS "/", number, "/", NULL);
	}
	return true;
}

static bool refuse(const Packed *packed, uint64_t index, const char *reason, GError **error)
{
	return mx_fail(error, MX_ERROR_CORRUPT, "%s: cannot unpack '%.200s': %s", packed->path,
		       entry_name(packed, index), reason);
}

static uint64_t entry_size(const Packed *packed, uint64_t index)
{
	zip_stat_t status;

	return zip_stat_index(packed->zip, index, 0, &status) < 0 ? UINT64_MAX : status.size;
}

/* Copies an entry to @bytes, or else to @fd. The size that it declares may be a lie. */
static bool extract(const Packed *packed, uint64_t index, GByteArray *bytes, int fd, GError **error)
{
	g_autoptr(zip_file_t) file = zip_fopen_index(packed->zip, index, 0);
	uint64_t left = entry_size(packed, index);
	guint8 buffer[1 << 16];

	if (!file)
		return refuse(packed, index, zip_strerror(packed->zip), error);
	for (int64_t count; (count = zip_fread(file, buffer, sizeof(buffer))); left -= count) {
		if (count < 0)
			return refuse(packed, index, zip_file_strerror(file), error);
		if ((uint64_t)count > left)
			return refuse(packed, index, "it is larger than it declares", error);
		if (bytes)
			g_byte_array_append(bytes, buffer, count);
		else if (!mx_write_all(fd, buffer, count))
			return mx_fail_errno(error, "cannot unpack %s", packed->path);
	}
	return true;
}

static bool find_manifest(const Packed *packed, uint64_t *index, GError **error)
{
	g_autofree char *name = g_strconcat(packed->prefix, MX_PATH_MANIFEST, NULL);

	for (*index = 0; *index < count_entries(packed); ++*index)
		if (g_str_equal(entry_name(packed, *index), name))
			return true;
	return mx_fail(error, MX_ERROR_CORRUPT, "%s is not an mx experiment: it has no %s",
		       packed->path, MX_PATH_MANIFEST);
}

json_t *mx_packed_load_manifest(const char *path, GError **error)
{
	g_auto(Packed) packed = { 0 };
	g_autoptr(GByteArray) text = g_byte_array_sized_new(1);
	uint64_t index;

	if (!open_packed(&packed, path, error) || !find_manifest(&packed, &index, error))
		return NULL;
	if (entry_size(&packed, index) > MX_MAX_DOCUMENT_BYTES) {
		refuse(&packed, index, "it is larger than a JSON file may be", error);
		return NULL;
	}
	if (!extract(&packed, index, text, -1, error))
		return NULL;

	g_autofree char *name = g_build_filename(path, MX_PATH_MANIFEST, NULL);

	return mx_document_parse(name, (char *)text->data, text->len, error);
}

static const char *find_objection(const Packed *packed, uint64_t index)
{
	const char *name = entry_name(packed, index);
	g_auto(GStrv) parts = g_strsplit(name, "/", MAX_NAME_PARTS + 1);
	uint32_t attributes = 0;
	uint8_t system = 0;

	if (*name == '/' || g_strv_contains((const char *const *)parts, ".."))
		return "it leads out of the experiment";
	if (g_strv_length(parts) > MAX_NAME_PARTS)
		return "it lies more than " G_STRINGIFY(MAX_NAME_PARTS) " deep";
	zip_file_get_external_attributes(packed->zip, index, 0, &system, &attributes);

	mode_t type = system == ZIP_OPSYS_UNIX ? (attributes >> 16) & S_IFMT : 0;

	return type && type != S_IFREG && type != S_IFDIR ? "it is a link or a special file" : NULL;
}

static bool is_wanted(const Packed *packed, uint64_t index)
{
	const char *name = entry_name(packed, index), *slash = strrchr(name, '/');
	const char *base = slash ? slash + 1 : name;

	return g_str_has_prefix(name, packed->prefix) && *base &&
	       !g_str_equal(base, MX_PATH_PROVENANCE);
}

static bool check_entries(const Packed *packed, MxPackLimits limits, uint64_t *bytes,
			  GError **error)
{
	uint64_t most = MIN(limits.bytes, GROWTH_ALLOWANCE + MAX_GROWTH * packed->size);

	if (count_entries(packed) > limits.entries)
		return mx_fail(error, MX_ERROR_CORRUPT,
			       "%s has more than the limit of %" PRIu64 " entries", packed->path,
			       limits.entries);
	for (uint64_t i = 0; i < count_entries(packed); i++) {
		const char *objection = find_objection(packed, i);

		if (objection)
			return refuse(packed, i, objection, error);
		if (!is_wanted(packed, i))
			continue;
		if (!g_uint64_checked_add(bytes, *bytes, entry_size(packed, i)) || *bytes > most)
			return mx_fail(error, MX_ERROR_CORRUPT,
				       "%s unpacks to more than the limit of %" PRIu64 " bytes",
				       packed->path, most);
	}
	return true;
}

static bool unpack_entry(const Packed *packed, uint64_t index, const char *directory,
			 GError **error)
{
	const char *name = entry_name(packed, index);

	if (!is_wanted(packed, index))
		return true;

	g_autofree char *path = g_build_filename(directory, name + strlen(packed->prefix), NULL);
	g_autofree char *parent = g_path_get_dirname(path);
	mx_autofd int fd = mx_create_inner_directories(AT_FDCWD, parent)
				   ? mx_create_inner_file(AT_FDCWD, path, 0)
				   : -1;

	if (fd < 0)
		return refuse(packed, index, g_strerror(errno), error);
	return extract(packed, index, NULL, fd, error);
}

static bool fill(const Packed *packed, const char *directory, uint64_t bytes, GError **error)
{
	struct statvfs disk;

	if (statvfs(directory, &disk) == 0 && disk.f_blocks &&
	    bytes > disk.f_bavail * disk.f_frsize) {
		errno = ENOSPC;
		return mx_fail_errno(error, "cannot unpack the %" PRIu64 " bytes of %s into %s",
				     bytes, packed->path, directory);
	}
	for (uint64_t i = 0; i < count_entries(packed); i++)
		if (!unpack_entry(packed, i, directory, error))
			return false;
	return true;
}

bool mx_unpack(const char *path, const char *directory, MxPackLimits limits, GError **error)
{
	g_auto(Packed) packed = { 0 };
	uint64_t manifest, bytes = 0;

	if (!open_packed(&packed, path, error) || !check_entries(&packed, limits, &bytes, error) ||
	    !find_manifest(&packed, &manifest, error))
		return false;
	if (!mx_create_directory(directory, limits.is_shared))
		return mx_fail_errno(error, "cannot create %s", directory);
	if (fill(&packed, directory, bytes, error))
		return true;
	mx_remove_tree(directory);
	return false;
}
