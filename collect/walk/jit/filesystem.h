/* The file system as a process sees it, and the files in it that can be taken for its own. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

/** The directories stay usable after the process has ended. Any of them may be -1. */
typedef struct {
	int root, tmp, cwd;
	pid_t pid; /* in its own namespace */
	uid_t user;
} MxJitFilesystem;

/** A process that is gone already is taken to have had mx's own view and user. */
void mx_jit_filesystem_init(MxJitFilesystem *files, pid_t pid);
void mx_jit_filesystem_clear(MxJitFilesystem *files);

/** Opens the directory at the absolute @path, whose links can't lead out of the root; or -1. */
int mx_jit_filesystem_directory(const MxJitFilesystem *files, const char *path);

/** Whether @status is that of a regular file, with one name, of the process's user or of root. */
bool mx_jit_filesystem_owns(const MxJitFilesystem *files, const struct stat *status);

/** Opens @name in @directory if it is the file that @status describes; else returns -1. */
int mx_jit_filesystem_open(int directory, const char *name, const struct stat *status);

/** Removes the process's own files in @directory that match the glob @pattern and are no older
 * than @since, by CLOCK_REALTIME. */
void mx_jit_filesystem_remove(const MxJitFilesystem *files, int directory, const char *pattern,
			      int64_t since);

/** When the file was last written, by CLOCK_REALTIME. */
int64_t mx_jit_file_time(const struct stat *status);
