#include "collect/system/descriptors.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

void mx_close_inherited(void)
{
	g_autoptr(GDir) open_ones = g_dir_open("/proc/self/fd", 0, NULL);

	for (const char *name; open_ones && (name = g_dir_read_name(open_ones));) {
		int fd = (int)g_ascii_strtoll(name, NULL, 10);

		if (fd > STDERR_FILENO && !(fcntl(fd, F_GETFD) & FD_CLOEXEC))
			close(fd);
	}
}
