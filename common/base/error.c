#include "common/base/error.h"

#include <errno.h>

G_DEFINE_QUARK(mx_error, mx_error)

bool mx_fail(GError **error, MxErrorCode code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(MX_ERROR, code, format, arguments));
	va_end(arguments);
	return false;
}

bool mx_fail_errno(GError **error, const char *format, ...)
{
	int cause = errno;
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *what = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "%s: %s", what,
		    g_strerror(cause));
	errno = cause;
	return false;
}

bool mx_pass_on(GError *failure, GError **error)
{
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}
