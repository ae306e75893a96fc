#include "display/archive/store.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/base/checksum_file.h"
#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/fence.h"
#include "common/base/file.h"
#include "common/format/layout.h"

/* One name for all, so that the next run removes what an interrupted one left. */
#define PARTIAL ".partial"

MxArchiveStore *mx_store_open(const char *experiment, GHashTable *known_files, GError **error)
{
	g_autoptr(MxArchiveStore) store = g_new0(MxArchiveStore, 1);

	store->path = g_build_filename(experiment, MX_PATH_ARCHIVE, NULL);
	store->known_files = known_files;
	store->directory = -1;
	if (g_file_test(store->path, G_FILE_TEST_IS_SYMLINK)) {
		mx_fail(error, MX_ERROR_CORRUPT,
			"%s is a link, which may lead out of the experiment", store->path);
		return NULL;
	}
	if (mx_create_inner_directory(AT_FDCWD, store->path))
		store->directory =
			open(store->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (store->directory < 0) {
		mx_fail_errno(error, "cannot write to %s", store->path);
		return NULL;
	}
	flock(store->directory, LOCK_EX);
	unlinkat(store->directory, PARTIAL, 0);
	return g_steal_pointer(&store);
}

GHashTable *mx_known_files_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

bool mx_store_allows(const char *name)
{
	return *name && *name != '.' && !strchr(name, '/');
}

static bool holds(const char *path, GBytes *bytes)
{
	g_autoptr(GBytes) contents =
		g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : mx_map_regular(path, NULL);

	return contents && g_bytes_get_size(contents) == g_bytes_get_size(bytes) &&
	       g_bytes_equal(contents, bytes);
}

/* Links share an owner and a mode, so their directories must too. */
static bool link_same(const MxArchiveStore *store, GBytes *bytes, const char *same)
{
	g_autofree char *directory = g_path_get_dirname(same);
	struct stat here, there;

	mx_fence_add(same);
	return fstat(store->directory, &here) == 0 && stat(directory, &there) == 0 &&
	       here.st_uid == there.st_uid && here.st_mode == there.st_mode && holds(same, bytes) &&
	       linkat(AT_FDCWD, same, store->directory, PARTIAL, 0) == 0;
}

static bool write_partial(MxArchiveStore *store, GBytes *bytes, const char *same)
{
	if (same && link_same(store, bytes, same))
		return true;

	mx_autofd int fd = mx_create_inner_file(store->directory, PARTIAL, 0);

	store->bytes += g_bytes_get_size(bytes);
	return fd >= 0 &&
	       mx_write_all(fd, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) &&
	       close(g_steal_fd(&fd)) == 0;
}

bool mx_store_put(MxArchiveStore *store, const char *name, GBytes *bytes, unsigned *written,
		  GError **error)
{
	g_autofree char *path = g_build_filename(store->path, name, NULL);

	if (!mx_store_allows(name))
		return mx_fail(error, MX_ERROR_CORRUPT, "'%s' is no name for an archived file",
			       name);
	if (holds(path, bytes))
		return true;

	g_autofree char *key = g_strdup_printf("%x %s", g_bytes_hash(bytes), name);

	if (!write_partial(store, bytes, g_hash_table_lookup(store->known_files, key)) ||
	    renameat(store->directory, PARTIAL, store->directory, name) < 0) {
		mx_fail_errno(error, "cannot write %s", path);
		unlinkat(store->directory, PARTIAL, 0);
		return false;
	}
	mx_checksum_file_write(path);
	g_hash_table_insert(store->known_files, g_steal_pointer(&key), g_steal_pointer(&path));
	if (written)
		++*written;
	return true;
}

void mx_store_free(MxArchiveStore *store)
{
	mx_close(&store->directory);
	g_free(store->path);
	g_free(store);
}
