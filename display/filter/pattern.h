/* A regular expression for names. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	char *text;
	GRegex *regex;
	bool whole;
} MxPattern;

/** With @whole, a match must cover the name. */
MxPattern *mx_pattern_new(const char *text, bool whole, GError **error);

/**
 * A name that is spelled exactly like the pattern matches too. False with @error set if matching
 * takes too many steps.
 */
bool mx_pattern_matches(const MxPattern *pattern, const char *name, GError **error);

/** The REGEX of `/REGEX/`. On failure, *@fault points into @text. Free with g_free(). */
char *mx_pattern_between_slashes(const char *text, const char **fault, GError **error);

void mx_pattern_free(MxPattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxPattern, mx_pattern_free)
