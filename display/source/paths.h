/* Where the user has said to look for sources: setpath, addpath and pathmap. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** In the search path, stands for the directories that hold the experiments. */
#define MX_PATH_OF_EXPERIMENTS "$expts"

typedef struct {
	char *from;
	char *absolute_from; /* from the working directory, or NULL if @from is absolute */
	char *to;
} MxPathMap;

typedef struct {
	GPtrArray *directories; /* the search path; an entry may also be a zip or jar file */
	unsigned defaults;      /* how many of the first are there without the user's word */
	GArray *maps;           /* MxPathMap, in the order in which they are tried */
	unsigned version;       /* counts the changes */
} MxSourcePaths;

MxSourcePaths *mx_source_paths_new(void);
void mx_source_paths_free(MxSourcePaths *paths);

/** Appends the colon @list to the search path. Any experiment may then read there. */
void mx_source_paths_add(MxSourcePaths *paths, const char *list);

/** Any experiment may then read under @to. */
void mx_source_paths_map(MxSourcePaths *paths, const char *from, const char *to);

/** Lets any experiment read under @roots, which end in NULL, and searches them after all else. */
void mx_source_paths_allow(MxSourcePaths *paths, const char *const *roots);

/** All that @map may make of @path, likeliest first. A relative map applies at any directory. */
GPtrArray *mx_path_map_apply(const MxPathMap *map, const char *path);
