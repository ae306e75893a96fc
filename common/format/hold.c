#include "common/format/hold.h"

#include <errno.h>
#include <sys/file.h>

#include "common/base/file.h"
#include "common/format/layout.h"

#define RETRY_MICROSECONDS 5000
/* While the recorder waits, its samples pile up in memory. */
#define RECORDER_SECONDS 10
#define READER_SECONDS 30

static int hold(const char *directory, int kind, int64_t seconds)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_MANIFEST, NULL);
	int64_t deadline = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
	struct stat status;
	int fd = mx_open_regular(path, &status, NULL);

	while (fd >= 0 && flock(fd, kind | LOCK_NB) < 0 && errno == EWOULDBLOCK &&
	       g_get_monotonic_time() < deadline)
		g_usleep(RETRY_MICROSECONDS);
	return fd;
}

int mx_experiment_hold(const char *directory)
{
	return hold(directory, LOCK_SH, READER_SECONDS);
}

int mx_experiment_hold_alone(const char *directory)
{
	return hold(directory, LOCK_EX, RECORDER_SECONDS);
}
