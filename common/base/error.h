/* Errors are returned as GErrors whose message names the cause and can be shown as it is. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MX_ERROR (mx_error_quark())

typedef enum {
	MX_ERROR_USAGE,       /* what the user typed is wrong */
	MX_ERROR_CORRUPT,     /* a file is damaged or past a limit */
	MX_ERROR_UNSUPPORTED, /* this machine, runtime or version can't do it */
	MX_ERROR_INTERRUPTED, /* the user pressed Ctrl-C */
} MxErrorCode;

GQuark mx_error_quark(void);

/** Sets @error and returns false. */
bool mx_fail(GError **error, MxErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/** Sets @error to a G_FILE_ERROR that ends in errno's text, keeps errno, and returns false. */
bool mx_fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Moves @failure, which may be NULL, to @error. Returns whether there was none. */
bool mx_pass_on(GError *failure, GError **error);
