#include "display/filter/pattern.h"

#include <string.h>

#include "common/base/error.h"

/* Backtracking that explodes is stopped within milliseconds. */
#define STEP_LIMIT "(*LIMIT_MATCH=1000000)"

MxPattern *mx_pattern_new(const char *text, bool whole, GError **error)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autofree char *wrapped = g_strconcat(STEP_LIMIT, whole ? "\\A" : "", "(?:", valid, "\\E)",
					       whole ? "\\z" : "", NULL);
	/* Compiled alone first, so that "a)(b" is refused and errors quote what the user wrote. */
	g_autoptr(GRegex) alone = g_regex_new(valid, 0, 0, error);
	GRegex *regex = alone ? g_regex_new(wrapped, G_REGEX_DOTALL, 0, error) : NULL;

	return regex ? g_memdup2(&(MxPattern){ g_strdup(text), regex, whole }, sizeof(MxPattern))
		     : NULL;
}

bool mx_pattern_matches(const MxPattern *pattern, const char *name, GError **error)
{
	g_autofree char *valid =
		g_utf8_validate(name, -1, NULL) ? NULL : g_utf8_make_valid(name, -1);
	g_autoptr(GError) problem = NULL;

	if (g_str_equal(name, pattern->text) ||
	    g_regex_match_full(pattern->regex, valid ?: name, -1, 0, 0, NULL, &problem))
		return true;
	return problem && mx_fail(error, MX_ERROR_USAGE,
				  "the regular expression '%s' takes too many steps on '%.80s'",
				  pattern->text, name);
}

char *mx_pattern_between_slashes(const char *text, const char **fault, GError **error)
{
	if (g_str_has_suffix(text + 1, "/"))
		return g_strndup(text + 1, strlen(text) - 2);
	*fault = text + strlen(text);
	mx_fail(error, MX_ERROR_USAGE, "expected the closing / of /REGEX/");
	return NULL;
}

void mx_pattern_free(MxPattern *pattern)
{
	g_regex_unref(pattern->regex);
	g_free(pattern->text);
	g_free(pattern);
}
