/*
 * Who owns the files that mx makes, and who may read them. A new experiment, page or export is the
 * caller's alone unless it is shared, and what is made inside an experiment follows its directory.
 * Failures set errno.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/** Whether @user runs this mx, or has run it as root through sudo. */
bool mx_is_caller(uid_t user);

/** Under sudo, gives the file that mx has just made as @fd to the caller, if that can be done. */
void mx_give_to_caller(int fd);

/** The mode to make a file with, before the umask. */
static inline mode_t mx_file_mode(bool shared)
{
	return shared ? 0666 : 0600;
}

/** @mode with the reading and searching that the umask allows to others. Not for threads. */
mode_t mx_shared_mode(mode_t mode);

/** Opens @path for writing. A file that exists keeps its owner, and unless @shared its mode. */
int mx_create_file(const char *path, int flags, bool shared);

bool mx_create_directory(const char *path, bool shared);

/** Makes a new directory of @pattern, whose final XXXXXX it replaces. */
bool mx_create_temporary_directory(char *pattern, bool shared);

/** Opens the new file @path, from the directory @at, for writing with @flags. */
int mx_create_inner_file(int at, const char *path, int flags);

/** Makes the directory @path, from the directory @at. It may exist. */
bool mx_create_inner_directory(int at, const char *path);

/** The same, with its parents. */
bool mx_create_inner_directories(int at, const char *path);

/** Opens the directory @path and all below it to others. Follows no link inside it. */
bool mx_share_tree(const char *path, GError **error);
