/*
 * Limits which files a process reads on the word of an experiment, which can name any path as a
 * source, an object or a debug file. mx_open_regular() heeds it.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/**
 * From now on, this process and its children may read only the files at and below @roots, which
 * are resolved paths and end in NULL. Call it before starting a thread.
 */
void mx_fence_raise(const char *const *roots);

/** Whether @path, with its links resolved, may be read. Says the same of files that don't exist. */
bool mx_fence_allows(const char *path, GError **error);

/** The same for the file that @fd has open, which messages call @path. */
bool mx_fence_allows_open(int fd, const char *path, GError **error);

/** @path made absolute and, if it exists, without links. Free with g_free(). */
char *mx_path_resolve(const char *path);

/** Whether @path is @root or below it. Both are resolved. */
bool mx_path_is_under(const char *path, const char *root);
