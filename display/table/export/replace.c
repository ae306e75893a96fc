#include "display/table/export/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/create.h"
#include "common/base/file.h"

/* The file that @path names, or would name if it were created; NULL if that is a descriptor's. */
static char *follow_links(const char *path)
{
	g_autofree char *target = g_strdup(path);

	while (!g_str_has_prefix(target, "/dev/fd/") && !g_str_has_prefix(target, "/proc/")) {
		g_autofree char *link = g_file_read_link(target, NULL);

		if (!link)
			return g_steal_pointer(&target);

		g_autofree char *directory = g_path_get_dirname(target);

		g_free(target);
		target = g_build_filename(g_path_is_absolute(link) ? "/" : directory, link, NULL);
	}
	return NULL;
}

/* Fails unless the new file can be all that the @old one, if any, is. */
static bool open_beside(MxReplacement *self, const struct stat *old)
{
	g_autofree char *directory = g_path_get_dirname(self->target);
	g_autofree char *temporary = g_build_filename(directory, ".mx-export-XXXXXX", NULL);
	mx_autofd int fd =
		g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, (int)mx_file_mode(self->is_shared));

	if (fd < 0)
		return false;
	if (old && (old->st_nlink > 1 || fchown(fd, old->st_uid, old->st_gid) < 0 ||
		    fchmod(fd, (self->is_shared ? mx_shared_mode(old->st_mode) : old->st_mode) &
				       ACCESSPERMS) < 0)) {
		unlink(temporary);
		return false;
	}
	if (!old)
		mx_give_to_caller(fd);
	self->temporary = g_steal_pointer(&temporary);
	return (self->file = fdopen(g_steal_fd(&fd), "w+"));
}

bool mx_replacement_open(MxReplacement *self, const char *path)
{
	struct stat old;
	bool exists = stat(path, &old) == 0;

	if (exists ? access(path, W_OK) < 0 : errno != ENOENT)
		return false;
	self->target = !exists || S_ISREG(old.st_mode) ? follow_links(path) : NULL;
	if (!self->target)
		return (self->file = fopen(path, "we"));
	if (open_beside(self, exists ? &old : NULL))
		return true;
	return exists && (self->file = fdopen(memfd_create("export", MFD_CLOEXEC), "w+"));
}

static bool overwrite_target(const MxReplacement *self)
{
	off_t size = ftello(self->file);
	mx_autofd int fd = mx_create_file(self->target, 0, self->is_shared);
	char bytes[1 << 16];

	/* A full disk is found while the old contents are whole. */
	if (fd < 0 ||
	    (size && fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, size) < 0 && errno != EOPNOTSUPP))
		return false;
	rewind(self->file);
	for (size_t count; (count = fread(bytes, 1, sizeof(bytes), self->file));)
		if (!mx_write_all(fd, bytes, count))
			return false;
	return !ferror(self->file) && ftruncate(fd, size) == 0 && close(g_steal_fd(&fd)) == 0;
}

bool mx_replacement_commit(MxReplacement *self)
{
	/* NFS reports a failed write only when some descriptor is closed. */
	if (fflush(self->file) != 0 || ferror(self->file) || close(dup(fileno(self->file))) < 0)
		return false;
	if (self->temporary && rename(self->temporary, self->target) == 0) {
		g_clear_pointer(&self->temporary, g_free);
		return true;
	}
	/* A file that is mounted on its own can't be renamed over. */
	return !self->target || ((!self->temporary || errno == EBUSY) && overwrite_target(self));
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
