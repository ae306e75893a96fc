/* The argument of --count: `REGEX`, `REGEX@FILE` or `@FILE`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	char *text;
	GRegex *names;    /* matches whole names */
	const char *file; /* in @text: a path if it has a slash, else a file's name; or NULL */
	bool has_matched;
} MxCallPattern;

/** Free with mx_call_pattern_free(). */
MxCallPattern *mx_call_pattern_new(const char *text, GError **error);
void mx_call_pattern_free(MxCallPattern *pattern);

bool mx_call_pattern_has_path(const MxCallPattern *pattern);

/** Whether it is about the file at @path, which is open as @fd. `libz` names libz.so.1. */
bool mx_call_pattern_covers(const MxCallPattern *pattern, const char *path, int fd);
