#include "display/serve/directory.h"

#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/file.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/base/units.h"
#include "common/format/manifest.h"

#define SCRATCH_PREFIX ".mx-serve-"
#define MAX_REMOVALS 1000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

bool mx_directory_is_name(const char *name)
{
	return name && *name && *name != '.' && !strchr(name, '/');
}

char *mx_directory_path(const char *directory, const char *name)
{
	return g_str_equal(directory, ".") && *name != '-'
		       ? g_strdup(name)
		       : g_build_filename(directory, name, NULL);
}

bool mx_directory_serves(const MxServeOptions *options, const char *name)
{
	bool is_served =
		options->only ? g_str_equal(name, options->only) : mx_directory_is_name(name);
	g_autofree char *path = is_served ? mx_directory_path(options->directory, name) : NULL;
	struct stat status;

	return path && lstat(path, &status) == 0 &&
	       (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode));
}

bool mx_experiment_stat(const char *path, MxExperimentStat *totals, GError **error)
{
	/* Asked first, so that all that a recorder wrote before it left is counted. */
	*totals = (MxExperimentStat){ .is_recording = mx_is_being_recorded(path) };

	g_autoptr(FTS) tree =
		fts_open((char *[]){ (char *)path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	if (!tree)
		return mx_fail_errno(error, "cannot read %s", path);
	for (const FTSENT *entry; (entry = fts_read(tree));) {
		const struct stat *status = entry->fts_statp;

		if (entry->fts_info == FTS_SL || entry->fts_info == FTS_SLNONE ||
		    entry->fts_info == FTS_DEFAULT)
			return mx_fail(
				error, MX_ERROR_CORRUPT,
				"%s is a link or a special file, so the experiment is not served",
				entry->fts_path);
		if (entry->fts_info != FTS_F)
			continue;
		totals->files++;
		totals->bytes += status->st_size;
		totals->changed_ns = MAX(totals->changed_ns, status->st_ctim.tv_sec * MX_SECOND +
								     status->st_ctim.tv_nsec);
	}
	return true;
}

/* -1 if another server has it. */
static int lock_scratch(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) < 0)
		mx_close(&fd);
	return fd;
}

MxScratch *mx_scratch_new(const char *directory, GError **error)
{
	g_autofree char *path = g_build_filename(directory, SCRATCH_PREFIX "XXXXXX", NULL);

	if (!g_mkdtemp(path)) {
		mx_fail_errno(error, "cannot write in %s", directory);
		return NULL;
	}

	MxScratch scratch = { .lock = lock_scratch(path) };

	scratch.path = g_steal_pointer(&path);
	return g_memdup2(&scratch, sizeof(scratch));
}

void mx_scratch_free(MxScratch *scratch)
{
	if (!scratch)
		return;
	/* What a dead worker had unpacked is being removed too, and that can end a walk early. */
	for (unsigned i = 0; i < MAX_REMOVALS && g_file_test(scratch->path, G_FILE_TEST_EXISTS);
	     i++)
		mx_remove_tree(scratch->path);
	mx_close(&scratch->lock);
	g_free(scratch->path);
	g_free(scratch);
}

void mx_scratch_sweep(const char *directory)
{
	g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		if (!g_pattern_match_simple(SCRATCH_PREFIX "??????", name))
			continue;

		g_autofree char *path = g_build_filename(directory, name, NULL);
		mx_autofd int lock = lock_scratch(path);

		if (lock >= 0)
			mx_remove_tree(path);
	}
}
