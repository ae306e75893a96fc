#include "display/table/terminal.h"

#include <glib.h>
#include <sys/ioctl.h>
#include <unistd.h>

MxTerminal mx_terminal_of(int fd)
{
	struct winsize size;

	if (g_str_equal(g_getenv("TERM") ?: "dumb", "dumb") || tcgetpgrp(fd) != getpgrp() ||
	    ioctl(fd, TIOCGWINSZ, &size) != 0 || !size.ws_row || !size.ws_col)
		return (MxTerminal){ 0 };
	return (MxTerminal){ size.ws_row, size.ws_col };
}
