#include "common/base/exhaustion.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void handle_error(const char *domain, GLogLevelFlags level, const char *message,
			 void *context)
{
	if (strstr(message, "failed to allocate")) {
		fputs("mx: out of memory\n", stderr);
		_Exit(EXIT_FAILURE);
	}
	g_log_default_handler(domain, level, message, context);
}

void mx_exit_on_exhaustion(void)
{
	g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_error, NULL);
}
