/* The served directory. Its experiments are known by their names in it, and never by a path. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "display/serve/options.h"

/** Whether @name is that of an entry that is not hidden, and so leads nowhere else. */
bool mx_directory_is_name(const char *name);

/** The path of @name in @directory, as the user would type it. Free with g_free(). */
char *mx_directory_path(const char *directory, const char *name);

/** Whether @name is a directory or a file that is served, and not a link to one. */
bool mx_directory_serves(const MxServeOptions *options, const char *name);

/** What tells whether an experiment has changed. Two are compared with memcmp(). */
typedef struct {
	int64_t bytes;
	int64_t files;
	int64_t changed_ns; /* the latest of them all */
	int64_t is_recording;
} MxExperimentStat;

/** Goes through the experiment at @path. Fails if it holds a link or a special file. */
bool mx_experiment_stat(const char *path, MxExperimentStat *totals, GError **error);

/** A hidden directory in the served directory, for what is received or unpacked. */
typedef struct {
	char *path;
	int lock;
} MxScratch;

MxScratch *mx_scratch_new(const char *directory, GError **error);

/** Removes it with all that is in it. */
void mx_scratch_free(MxScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxScratch, mx_scratch_free)

/** Removes those that a killed server left in @directory. */
void mx_scratch_sweep(const char *directory);
