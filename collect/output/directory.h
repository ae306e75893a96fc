/* Names and makes the experiment's directory. */
#pragma once

#include <sys/types.h>

#include "common/format/manifest.h"

typedef struct {
	const char *name; /* NULL for the first free test.N.er */
	bool replace, share;
	bool is_part; /* of a merged experiment, and so @name is just as it is */
} MxOutputSettings;

typedef struct {
	char *path;
	char *replaced; /* where the experiment that had this name waits, or NULL */
	int lock;
	GThread *remover;
} MxOutputDirectory;

/** The name that the experiment of @pid would get, or NULL if it can't have it. */
char *mx_output_choose(const MxOutputSettings *settings, pid_t pid, GError **error);

/** Makes the directory. An experiment that it replaces is kept until the output is committed. */
bool mx_output_create(MxOutputDirectory *output, const MxOutputSettings *settings, pid_t pid,
		      GError **error);

/** Writes at once, so that a full disk is known before the program starts. */
bool mx_output_write_manifest(const char *directory, const MxManifest *manifest, GError **error);

/** The recording has begun: what it replaces can go. */
void mx_output_commit(MxOutputDirectory *output);

/** Removes the directory and puts back what it replaced. */
void mx_output_abandon(MxOutputDirectory *output);

void mx_output_clear(MxOutputDirectory *output);

/** Runs `mx archive -s @which` on the finished experiment. If that fails, adds to @warnings. */
void mx_output_archive_sources(MxOutputDirectory *output, const char *which, GPtrArray *warnings);
