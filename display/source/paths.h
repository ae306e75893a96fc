/* Where the user has said to look for sources: setpath, addpath and pathmap. */
#pragma once

#include "display/model/analysis.h"

/** In the search path, stands for the directories that hold the experiments. */
#define MX_PATH_OF_EXPERIMENTS "$expts"

typedef struct {
	char *from;
	char *to;
} MxPathMap;

typedef struct {
	GPtrArray *directories; /* the search path; an entry may also be a zip or jar file */
	unsigned defaults;      /* how many of the first are there without the user's word */
	GArray *maps;           /* MxPathMap, in the order in which they are tried */
	GStrv allowed;          /* if not NULL, the only places outside archives that are read */
	unsigned version;       /* counts the changes */
} MxSourcePaths;

MxSourcePaths *mx_source_paths(MxAnalysis *analysis);

/** Appends the colon @list to the search path. */
void mx_source_paths_add(MxSourcePaths *paths, const char *list);

void mx_source_paths_map(MxSourcePaths *paths, const char *from, const char *to);

/**
 * Allows only archived sources and those under @roots, which are resolved paths and end in NULL.
 * They are also searched, after all other places.
 */
void mx_source_paths_restrict(MxSourcePaths *paths, const char *const *roots);

/** Whether the source, or the zip file of sources, at @path may be read. */
bool mx_source_paths_allow(const MxSourcePaths *paths, const char *path);

/** What @map makes of @path, or NULL if it does not apply. Free with g_free(). */
char *mx_path_map_apply(const MxPathMap *map, const char *path);
