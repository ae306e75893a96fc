/* Lets Ctrl-C end a long command. */
#pragma once

#include <signal.h>

#include "common/base/error.h"

/** Not 0 once the user has asked to stop. */
typedef volatile sig_atomic_t MxInterrupt;

/** Fails with MX_ERROR_INTERRUPTED if @interrupt, which may be NULL, is raised. */
static inline bool mx_may_continue(const MxInterrupt *interrupt, GError **error)
{
	return !interrupt || !*interrupt || mx_fail(error, MX_ERROR_INTERRUPTED, "interrupted");
}
