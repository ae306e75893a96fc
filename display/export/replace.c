#include "display/export/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file that @path names, or would name if it were created. */
static char *follow_links(const char *path)
{
	char *target = g_strdup(path);

	for (char *link; (link = g_file_read_link(target, NULL)); g_free(link)) {
		g_autofree char *directory = g_path_get_dirname(target);

		g_free(target);
		target = g_build_filename(g_path_is_absolute(link) ? "/" : directory, link, NULL);
	}
	return target;
}

bool mx_replacement_open(MxReplacement *self, const char *path)
{
	struct stat old;
	bool exists = stat(path, &old) == 0;

	if (exists ? access(path, W_OK) < 0 : errno != ENOENT)
		return false;
	/* /dev/stdout may lead to a regular file, which whoever opened it must still see. */
	if (exists && (!S_ISREG(old.st_mode) || g_str_has_prefix(path, "/dev/std") ||
		       g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/")))
		return (self->file = fopen(path, "we"));
	self->target = follow_links(path);

	g_autofree char *directory = g_path_get_dirname(self->target);
	g_autofree char *temporary = g_build_filename(directory, ".mx-export-XXXXXX", NULL);
	int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);

	if (fd < 0)
		return false;
	self->temporary = g_steal_pointer(&temporary);
	self->file = fdopen(fd, "w");
	return self->file && (!exists || fchmod(fd, old.st_mode & ACCESSPERMS) == 0);
}

bool mx_replacement_commit(MxReplacement *self)
{
	bool failed = ferror(self->file);

	if (fclose(g_steal_pointer(&self->file)) != 0 || failed)
		return false;
	if (self->temporary && rename(self->temporary, self->target) < 0)
		return false;
	g_clear_pointer(&self->temporary, g_free);
	return true;
}

void mx_replacement_clear(MxReplacement *self)
{
	if (self->file)
		fclose(self->file);
	if (self->temporary)
		unlink(self->temporary);
	g_free(self->temporary);
	g_free(self->target);
}
