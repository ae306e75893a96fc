#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

/** Closes *@fd unless it is negative, and sets it to -1. Keeps errno. */
void mx_close(int *fd);

/** Marks a descriptor that is closed at the end of its scope. */
#define mx_autofd __attribute__((cleanup(mx_close)))

/**
 * Opens @path for reading and fills @status; -1 on error. Refuses all but regular files without
 * opening them, since a path from an experiment or a target may name a FIFO or a device.
 */
int mx_open_regular(const char *path, struct stat *status, GError **error);

/** Maps all of the file at @path, under the same rule. */
GBytes *mx_map_regular(const char *path, GError **error);

/** Writes all @size bytes; false, with errno set, if it can't. */
bool mx_write_all(int fd, const void *bytes, size_t size);

/** Removes @path with all that is below it, as far as it can. Follows no link. */
void mx_remove_tree(const char *path);

/** Makes a file at @path that appears whole or not at all, for those who have its directory. */
bool mx_write_file(const char *path, GBytes *contents, GError **error);
