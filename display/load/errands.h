/*
 * What other threads find out while the streams are read: each process's description, and the
 * sizes of all files. For a build of many short processes that is nearly half of the work.
 */
#pragma once

#include "display/load/loader.h"

typedef struct MxErrands MxErrands;

/** For the processes of the profile from @first on, whose `info` it fills. */
MxErrands *mx_errands_start(MxLoader *loader, guint first);

/** Does what is left, and notes what can't be read. */
void mx_errands_finish(MxErrands *self);

void mx_errands_free(MxErrands *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxErrands, mx_errands_free)

/** The directory of @process, relative to its experiment. Free with g_free(). */
char *mx_process_directory(const MxProcess *process);
