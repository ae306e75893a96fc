/* Copies into an experiment the files that its reports read. */
#pragma once

#include "display/archive/store.h"
#include "display/query/analysis.h"

typedef enum {
	MX_TAKE_NONE,
	MX_TAKE_USED, /* what has samples */
	MX_TAKE_ALL,
} MxTake;

/** What to copy, and what came of it in all experiments so far. */
typedef struct {
	MxTake objects, sources;
	GRegex *pattern;  /* that recorded paths must match, or NULL */
	bool trust_newer; /* a source's time of change is no reason to refuse it */
	GPtrArray *search_path;
	GPtrArray *path_maps; /* pairs of an old and a new path */

	GHashTable *known_files;
	unsigned objects_added, debug_files_added, sources_added;
	uint64_t bytes_added;
	GPtrArray *refusals;    /* text: files that are gone or are not what ran */
	GPtrArray *remarks;     /* text: other ways in which an experiment is not whole */
	GPtrArray *unfound;     /* the names of sources */
	bool missed_for_others; /* some of those are of an experiment that is not the reader's own
				 */
} MxArchiver;

/** Takes used objects and sources. */
MxArchiver *mx_archiver_new(void);

/**
 * Serves the single experiment at @path, which messages call @name. Fails if that can't be read or
 * written, or is still being recorded.
 */
bool mx_archiver_run(MxArchiver *archiver, const char *path, const char *name, GError **error);

void mx_archiver_free(MxArchiver *archiver);

/* Its steps. */

/** Whether the file at @path is among those that were asked for. */
bool mx_archiver_wants(const MxArchiver *archiver, const char *path);

bool mx_archive_objects(MxArchiver *archiver, MxProfile *profile, MxArchiveStore *store,
			GError **error);

bool mx_archive_sources(MxArchiver *archiver, MxAnalysis *analysis, MxArchiveStore *store,
			GError **error);
