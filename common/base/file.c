#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "common/base/error.h"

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
	if (stat(path, status) == 0 && !S_ISREG(status->st_mode)) {
		mx_fail(error, MX_ERROR_CORRUPT, "%s is not a regular file", path);
		return -1;
	}
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

	if (fd < 0 || fstat(fd, status) < 0) {
		mx_fail_errno(error, "cannot read %s", path);
		mx_close(&fd);
	}
	return fd;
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
	size_t size;
	const char *bytes = g_bytes_get_data(contents, &size);
	/* With ONLY_EXISTING, a new file is not synced. */
	GFileSetContentsFlags flags =
		G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;

	return g_file_set_contents_full(path, bytes, (gssize)size, flags, 0666, error);
}
