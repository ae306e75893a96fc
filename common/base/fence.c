#include "common/base/fence.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Like the umask, the fence belongs to the process. It is a colon list of percent-encoded roots. */
#define VARIABLE "MX_FENCE"

void mx_fence_raise(const char *const *roots)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (const char *const *root = roots; *root; root++)
		g_string_append_uri_escaped(g_string_append_c(list, ':'), *root, "/", FALSE);
	g_setenv(VARIABLE, list->str, TRUE);
}

char *mx_path_resolve(const char *path)
{
	return realpath(path, NULL) ?: g_canonicalize_filename(path, NULL);
}

bool mx_path_is_under(const char *path, const char *root)
{
	size_t length = g_str_equal(root, "/") ? 0 : strlen(root);

	return !strncmp(path, root, length) && (!path[length] || path[length] == '/');
}

static bool check(const char *path, const char *name, GError **error)
{
	const char *list = g_getenv(VARIABLE);

	if (!list)
		return true;

	g_autofree char *real = mx_path_resolve(path);
	g_auto(GStrv) roots = g_strsplit(list, ":", -1);

	for (char **escaped = roots; *escaped; escaped++) {
		g_autofree char *root = g_uri_unescape_string(*escaped, NULL);

		if (root && *root && mx_path_is_under(real, root))
			return true;
	}
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ACCES,
		    "%s is outside the experiment and what mx serve --allow names", name);
	errno = EACCES;
	return false;
}

bool mx_fence_allows(const char *path, GError **error)
{
	return check(path, path, error);
}

bool mx_fence_allows_open(int fd, const char *path, GError **error)
{
	char link[32];

	g_snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	return check(link, path, error);
}
