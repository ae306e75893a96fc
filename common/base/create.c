#include "common/base/create.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <unistd.h>

#include "common/base/error.h"
#include "common/base/file.h"

#define UNCHANGED ((id_t)-1)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

static id_t sudo_id(const char *variable)
{
	const char *text = geteuid() ? NULL : g_getenv(variable);
	guint64 id = UNCHANGED;

	if (text)
		g_ascii_string_to_unsigned(text, 10, 0, UNCHANGED, &id, NULL);
	return id;
}

bool mx_is_caller(uid_t user)
{
	return user == geteuid() || user == sudo_id("SUDO_UID");
}

/* A file system may refuse, and the file is then still of use to root. */
static void give(int fd, uid_t user, gid_t group)
{
	G_GNUC_UNUSED int ignored = fchownat(fd, "", user, group, AT_EMPTY_PATH);
}

void mx_give_to_caller(int fd)
{
	uid_t user = sudo_id("SUDO_UID");
	struct stat status;

	/* A set-group-ID directory has chosen the group. */
	if (user != UNCHANGED && fstat(fd, &status) == 0)
		give(fd, user, status.st_gid == getegid() ? sudo_id("SUDO_GID") : UNCHANGED);
}

mode_t mx_shared_mode(mode_t mode)
{
	mode_t mask = umask(077);

	umask(mask);
	return (mode & ALLPERMS) | ((S_ISDIR(mode) ? 055 : 044) & ~mask);
}

int mx_create_file(const char *path, int flags, bool shared)
{
	int fd = open(path, flags | O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mx_file_mode(shared));
	struct stat status;

	if (fd >= 0) {
		mx_give_to_caller(fd);
		return fd;
	}
	if (errno != EEXIST || flags & O_EXCL)
		return -1;
	/* It may be a link to a file that is yet to be made. */
	fd = open(path, flags | O_WRONLY | O_CLOEXEC | O_CREAT, mx_file_mode(shared));
	if (shared && fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
		fchmod(fd, mx_shared_mode(status.st_mode));
	return fd;
}

static int open_new_directory(int at, const char *path)
{
	return openat(at, path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static bool give_directory(const char *path)
{
	mx_autofd int fd = open_new_directory(AT_FDCWD, path);

	mx_give_to_caller(fd);
	return true;
}

bool mx_create_directory(const char *path, bool shared)
{
	return mkdir(path, shared ? 0777 : 0700) == 0 && give_directory(path);
}

bool mx_create_temporary_directory(char *pattern, bool shared)
{
	return g_mkdtemp_full(pattern, shared ? 0777 : 0700) && give_directory(pattern);
}

/* Files are made through the descriptor, so a link can't give away one in another directory. */
static int open_parent(int at, const char *path, struct stat *status)
{
	g_autofree char *parent = g_path_get_dirname(path);
	int fd = openat(at, parent, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0 && fstat(fd, status) < 0)
		mx_close(&fd);
	return fd;
}

static bool is_others(const struct stat *directory)
{
	return directory->st_uid && !geteuid();
}

int mx_create_inner_file(int at, const char *path, int flags)
{
	struct stat status;
	g_autofree char *name = g_path_get_basename(path);
	mx_autofd int parent = open_parent(at, path, &status);
	int fd = parent < 0 ? -1
			    : openat(parent, name, flags | O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL,
				     status.st_mode & 0666);

	if (fd >= 0 && is_others(&status))
		give(fd, status.st_uid, status.st_gid);
	return fd;
}

bool mx_create_inner_directory(int at, const char *path)
{
	struct stat status;
	g_autofree char *name = g_path_get_basename(path);
	mx_autofd int parent = open_parent(at, path, &status);

	if (parent < 0 || mkdirat(parent, name, status.st_mode & 0777) < 0)
		return errno == EEXIST;
	if (is_others(&status)) {
		mx_autofd int fd = open_new_directory(parent, name);

		give(fd, status.st_uid, status.st_gid);
	}
	return true;
}

bool mx_create_inner_directories(int at, const char *path)
{
	if (mx_create_inner_directory(at, path))
		return true;
	if (errno != ENOENT)
		return false;

	g_autofree char *steps = g_strdup(path);

	for (char *slash = steps; *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (!mx_create_inner_directory(at, steps))
			return false;
		*slash = '/';
	}
	return mx_create_inner_directory(at, path);
}

static bool share_entry(const FTSENT *entry)
{
	mx_autofd int fd = open(entry->fts_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK |
							 (entry->fts_level ? O_NOFOLLOW : 0));
	struct stat status;

	return fd >= 0 && fstat(fd, &status) == 0 &&
	       fchmod(fd, mx_shared_mode(status.st_mode)) == 0;
}

bool mx_share_tree(const char *path, GError **error)
{
	g_autoptr(FTS) tree = fts_open((char *[]){ (char *)path, NULL },
				       FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);

	if (!tree)
		return mx_fail_errno(error, "cannot share %s", path);
	for (const FTSENT *entry; (entry = fts_read(tree));)
		if ((entry->fts_info == FTS_F || entry->fts_info == FTS_D) && !share_entry(entry))
			return mx_fail_errno(error, "cannot share %s", entry->fts_path);
	return true;
}
