/* A merged experiment: a directory that holds whole experiments as parts/1, parts/2 and so on. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MX_MAX_PARTS 100000

/**
 * The paths of the parts of the merged experiment at @directory. For anything else, @directory
 * itself. Free with g_strfreev().
 */
char **mx_experiment_parts(const char *directory, GError **error);

/** The path of the part @number, from 1, of @directory. Free with g_free(). */
char *mx_part_path(const char *directory, unsigned number);

/** The merged experiment that @directory is a part of, or NULL. Free with g_free(). */
char *mx_merged_whole(const char *directory);

/** The experiment.json of a merged experiment whose parts were copied from @origins. */
GBytes *mx_merged_manifest_to_json(char **origins);
