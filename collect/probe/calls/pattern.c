#include "collect/probe/calls/pattern.h"

#include <sys/stat.h>

#include "common/base/error.h"

MxCallPattern *mx_call_pattern_new(const char *text, GError **error)
{
	size_t length = strcspn(text, "@");
	g_autofree char *names = length ? g_strndup(text, length) : g_strdup(".*");
	g_autofree char *whole = g_strdup_printf("^(?:%s)$", names);
	g_autoptr(GRegex) alone = g_regex_new(names, G_REGEX_RAW, 0, error);

	if (!alone)
		return NULL;
	if (!*text || (text[length] && !text[length + 1])) {
		mx_fail(error, MX_ERROR_USAGE, "expected REGEX, REGEX@FILE or @FILE");
		return NULL;
	}

	MxCallPattern pattern = { .names = g_regex_new(whole, G_REGEX_RAW, 0, error) };

	if (!pattern.names)
		return NULL;
	pattern.text = g_strdup(text);
	pattern.file = text[length] ? pattern.text + length + 1 : NULL;
	return g_memdup2(&pattern, sizeof(pattern));
}

void mx_call_pattern_free(MxCallPattern *pattern)
{
	g_regex_unref(pattern->names);
	g_free(pattern->text);
	g_free(pattern);
}

bool mx_call_pattern_has_path(const MxCallPattern *pattern)
{
	return pattern->file && strchr(pattern->file, '/');
}

bool mx_call_pattern_covers(const MxCallPattern *pattern, const char *path, int fd)
{
	g_autofree char *name = g_path_get_basename(path);
	struct stat named, given;

	if (mx_call_pattern_has_path(pattern))
		return stat(pattern->file, &named) == 0 && fstat(fd, &given) == 0 &&
		       named.st_dev == given.st_dev && named.st_ino == given.st_ino;
	return !pattern->file ||
	       (g_str_has_prefix(name, pattern->file) && strchr(".-", name[strlen(pattern->file)]));
}
