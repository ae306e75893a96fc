#include "collect/system/script.h"

#include <unistd.h>

#include "common/base/file.h"

/* The kernel reads no more of a #! line. */
#define SCRIPT_HEAD_BYTES 256

char **mx_script_interpreter(const char *program, bool skips_env)
{
	g_autofree char *path = g_find_program_in_path(program);
	char head[SCRIPT_HEAD_BYTES + 1] = "";
	struct stat status;
	mx_autofd int fd = path ? mx_open_regular(path, &status, NULL) : -1;
	g_auto(GStrv) words = NULL;

	if (fd < 0 || read(fd, head, SCRIPT_HEAD_BYTES) < 0 || !g_str_has_prefix(head, "#!"))
		return NULL;
	*strchrnul(head, '\n') = '\0';
	if (!g_shell_parse_argv(head + strlen("#!"), NULL, &words, NULL))
		return NULL;

	char **first = words;

	if (skips_env && g_str_has_suffix(*first, "/env"))
		first += g_strcmp0(first[1], "-S") ? 1 : 2;
	return *first ? g_strdupv(first) : NULL;
}
