#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/fence.h"

void mx_close(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

int mx_open_regular(const char *path, struct stat *status, GError **error)
{
	if (!mx_fence_allows(path, error))
		return -1;
	if (stat(path, status) == 0 && !S_ISREG(status->st_mode)) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is not a regular file", path);
		return -1;
	}
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

	if (fd < 0 || fstat(fd, status) < 0) {
		mx_fail_errno(error, "cannot read %s", path);
		mx_close(&fd);
	}
	/* A link may have been put in its place since. */
	if (fd >= 0 && !mx_fence_allows_open(fd, path, error))
		mx_close(&fd);
	return fd;
}

GBytes *mx_map_regular(const char *path, GError **error)
{
	struct stat status;
	mx_autofd int fd = mx_open_regular(path, &status, error);
	g_autoptr(GMappedFile) file = fd >= 0 ? g_mapped_file_new_from_fd(fd, FALSE, error) : NULL;

	return file ? g_mapped_file_get_bytes(file) : NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
	remove(path);
	return 0;
}

void mx_remove_tree(const char *path)
{
	nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool mx_write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t count =
			TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, size - done));

		if (count < 0)
			return false;
		done += count;
	}
	return true;
}

bool mx_write_file(const char *path, GBytes *contents, GError **error)
{
	g_autofree char *draft = g_strdup_printf("%s.%08x", path, g_random_int());
	mx_autofd int fd = mx_create_inner_file(AT_FDCWD, draft, 0);

	if (fd >= 0 &&
	    mx_write_all(fd, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents)) &&
	    close(g_steal_fd(&fd)) == 0 && rename(draft, path) == 0)
		return true;

	int cause = errno;

	unlink(draft);
	errno = cause;
	return mx_fail_errno(error, "cannot write %s", path);
}
