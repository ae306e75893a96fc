/* Gets the tracing library, which is part of mx's own file, into a program. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** Fails with the reason if @program, as execvp() would find it, can't load the library. */
bool mx_preload_check(const char *program, GError **error);

/**
 * Returns `LD_PRELOAD=` with the library before the user's own. Its file is shared by all runs and
 * stays, since descendants may start programs after mx has gone. Free with g_free().
 */
char *mx_preload_setting(GError **error);
