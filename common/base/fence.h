/*
 * Limits which files a process reads on the word of an experiment, which can name any path as a
 * source, an object or a debug file. mx_open_regular() heeds it, so a new way to find files can't
 * forget to. Like the umask, it belongs to the process.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** From now on, only what the reader has named and what is added to the fence may be read. */
void mx_fence_raise(void);

/** All may be read again, and what was added is forgotten. */
void mx_fence_lower(void);

bool mx_fence_is_raised(void);

/** While the fence stands, @path and what is below it may be read. */
void mx_fence_add(const char *path);

/** Likewise for files in memory, which are opened by way of /proc/self/fd. */
void mx_fence_add_descriptors(void);

/** The reader has named @path, so it and what is below it may always be read. */
void mx_fence_add_named(const char *path);

/** Whether @path, with its links resolved, is at or below one that the reader has named. */
bool mx_fence_is_named(const char *path);

/** Whether @path, with its links resolved, may be read. Says the same of files that don't exist. */
bool mx_fence_allows(const char *path, GError **error);

/** The same for the file that @fd has open, which messages call @path. */
bool mx_fence_allows_open(int fd, const char *path, GError **error);

/** @path made absolute and, if it exists, without links. Free with g_free(). */
char *mx_path_resolve(const char *path);

/** Whether @path is @root or below it, once both are resolved. */
bool mx_path_is_under(const char *path, const char *root);

/** How to get past the fence, for the end of a message. */
#define MX_FENCE_ADVICE "name its directory with addpath, or start mx serve with --allow DIRECTORY"
