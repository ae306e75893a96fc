/* What reports call threads and processes. Free each with g_free(). */
#pragma once

#include "display/model/profile.h"

/** @thread under its @name. Its experiment comes first if @profile, which may be NULL, has several.
 */
char *mx_thread_row_name(const MxProfile *profile, const MxThread *thread, const char *name);

char *mx_process_row_name(const MxProfile *profile, const MxProcess *process);
