/* Files for tests that start with G_TEST_OPTION_ISOLATE_DIRS, which removes them after each case.
 */
#pragma once

#include <glib.h>
#include <unistd.h>

/** This case's own directory. */
static inline const char *scratch_directory(void)
{
	g_assert_no_errno(g_mkdir_with_parents(g_get_user_cache_dir(), 0700));
	return g_get_user_cache_dir();
}

/** The path of @name there, which lasts as long as the program. */
static inline const char *scratch_path(const char *name)
{
	g_autofree char *path = g_build_filename(scratch_directory(), name, NULL);

	return g_intern_string(path);
}

/** Replaces the file @name, making its directories. @size is -1 for a string. */
static inline const char *scratch_write(const char *name, const void *bytes, gssize size)
{
	const char *path = scratch_path(name);
	g_autofree char *directory = g_path_get_dirname(path);

	g_assert_no_errno(g_mkdir_with_parents(directory, 0700));
	unlink(path);
	g_assert_true(
		g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
	return path;
}

/** Checks that @error is set and has @part in its message. */
static inline void assert_error_says(const GError *error, const char *part)
{
	g_assert_nonnull(error);
	g_assert_cmpstr(strstr(error->message, part) ? part : error->message, ==, part);
}
