#include "collect/walk/jit/filesystem.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/system/proc.h"
#include "common/base/file.h"
#include "common/base/units.h"

#define DIRECTORY_FLAGS (O_PATH | O_DIRECTORY | O_CLOEXEC)

static int open_link(pid_t pid, const char *name, const char *own)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
	int fd = open(path, DIRECTORY_FLAGS);

	return fd < 0 ? open(own, DIRECTORY_FLAGS) : fd;
}

/* Of `NSpid` that is the innermost pid, and of `Uid` the one that owns new files. */
static long last_number(const char *status, const char *key, long own)
{
	const char *line = status ? strstr(status, key) : NULL;
	const char *tab = line ? g_strrstr_len(line, strchrnul(line + 1, '\n') - line, "\t") : NULL;

	return tab ? strtol(tab, NULL, 10) : own;
}

void mx_jit_filesystem_init(MxJitFilesystem *files, pid_t pid)
{
	g_autofree char *status = mx_proc_read(pid, "status", NULL);

	files->pid = (pid_t)last_number(status, "\nNSpid:", pid);
	files->user = last_number(status, "\nUid:", geteuid());
	files->root = open_link(pid, "root", "/");
	files->cwd = open_link(pid, "cwd", ".");
	files->tmp = mx_jit_filesystem_directory(files, "/tmp");
}

void mx_jit_filesystem_clear(MxJitFilesystem *files)
{
	mx_close(&files->root);
	mx_close(&files->tmp);
	mx_close(&files->cwd);
}

int mx_jit_filesystem_directory(const MxJitFilesystem *files, const char *path)
{
	struct open_how how = { .flags = DIRECTORY_FLAGS, .resolve = RESOLVE_IN_ROOT };

	return (int)syscall(SYS_openat2, files->root, path, &how, sizeof(how));
}

bool mx_jit_filesystem_owns(const MxJitFilesystem *files, const struct stat *status)
{
	return S_ISREG(status->st_mode) && status->st_nlink == 1 &&
	       (status->st_uid == files->user || status->st_uid == 0);
}

int mx_jit_filesystem_open(int directory, const char *name, const struct stat *status)
{
	int fd = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
	struct stat opened;

	if (fd >= 0 && (fstat(fd, &opened) < 0 || opened.st_ino != status->st_ino ||
			opened.st_mode != status->st_mode || opened.st_uid != status->st_uid))
		mx_close(&fd);
	return fd;
}

int64_t mx_jit_file_time(const struct stat *status)
{
	return CLAMP(status->st_mtim.tv_sec, 0, INT64_MAX / MX_SECOND - 1) * MX_SECOND +
	       status->st_mtim.tv_nsec;
}

void mx_jit_filesystem_remove(const MxJitFilesystem *files, int directory, const char *pattern,
			      int64_t since)
{
	int fd = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *entries = fd < 0 ? NULL : fdopendir(fd);
	struct stat status;

	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));)
		if (g_pattern_match_simple(pattern, entry->d_name) &&
		    fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
		    mx_jit_filesystem_owns(files, &status) && status.st_uid == files->user &&
		    mx_jit_file_time(&status) >= since)
			unlinkat(fd, entry->d_name, 0);
	closedir(entries);
}
