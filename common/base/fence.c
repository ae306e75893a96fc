#include "common/base/fence.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Sets of resolved paths. The fence is down while @added is NULL. */
static GHashTable *added, *named;
static GRWLock lock;

static GHashTable *new_roots(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void mx_fence_raise(void)
{
	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) held = g_rw_lock_writer_locker_new(&lock);

	g_clear_pointer(&added, g_hash_table_unref);
	added = new_roots();
}

void mx_fence_lower(void)
{
	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) held = g_rw_lock_writer_locker_new(&lock);

	g_clear_pointer(&added, g_hash_table_unref);
}

bool mx_fence_is_raised(void)
{
	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) held = g_rw_lock_reader_locker_new(&lock);

	return added;
}

static void add_resolved(const char *real)
{
	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) held = g_rw_lock_writer_locker_new(&lock);

	if (added)
		g_hash_table_add(added, g_strdup(real));
}

void mx_fence_add(const char *path)
{
	g_autofree char *real = mx_path_resolve(path);

	add_resolved(real);
}

/* A link to a file that has no name can't be resolved, and so stays under this one. */
void mx_fence_add_descriptors(void)
{
	add_resolved("/proc/self/fd");
}

void mx_fence_add_named(const char *path)
{
	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) held = g_rw_lock_writer_locker_new(&lock);

	named = named ?: new_roots();
	g_hash_table_add(named, mx_path_resolve(path));
}

char *mx_path_resolve(const char *path)
{
	return realpath(path, NULL) ?: g_canonicalize_filename(path, NULL);
}

bool mx_path_is_under(const char *path, const char *root)
{
	g_autofree char *real = mx_path_resolve(path), *real_root = mx_path_resolve(root);
	size_t length = g_str_equal(real_root, "/") ? 0 : strlen(real_root);

	return !strncmp(real, real_root, length) && (!real[length] || real[length] == '/');
}

static bool is_under_any(const char *real, GHashTable *const *roots)
{
	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) held = g_rw_lock_reader_locker_new(&lock);
	g_autofree char *above = g_strdup(real);

	for (char *slash; *roots && (slash = strrchr(above, '/')); *slash = '\0')
		if (g_hash_table_contains(*roots, above))
			return true;
	return *roots && g_hash_table_contains(*roots, "/");
}

bool mx_fence_is_named(const char *path)
{
	g_autofree char *real = mx_path_resolve(path);

	return is_under_any(real, &named);
}

static bool check(const char *path, const char *name, GError **error)
{
	g_autofree char *real = mx_path_resolve(path);

	if (is_under_any(real, &added) || is_under_any(real, &named))
		return true;
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ACCES,
		    "%s is outside an experiment that is not your own (to read it, " MX_FENCE_ADVICE
		    ")",
		    name);
	errno = EACCES;
	return false;
}

bool mx_fence_allows(const char *path, GError **error)
{
	return !mx_fence_is_raised() || check(path, path, error);
}

bool mx_fence_allows_open(int fd, const char *path, GError **error)
{
	char link[32];

	if (!mx_fence_is_raised())
		return true;
	g_snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	/* A chroot may lack /proc. */
	return check(access(link, F_OK) == 0 ? link : path, path, error);
}
