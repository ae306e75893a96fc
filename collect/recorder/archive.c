#include "collect/recorder/archive.h"

#include <fcntl.h>

#include "common/base/checksum_file.h"
#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/elf/debuglink.h"

struct MxArchive {
	char *directory;
	MxArchiveQuota *quota;
	GHashTable *added;
	GThreadPool *thread;
	GError *failure;
};

typedef struct {
	char *name;
	char *path;
	char *source;
	GBytes *bytes;
	struct stat status;
} ArchiveJob;

/* A file that is overwritten in place changes under its mapping. */
static bool was_overwritten(const ArchiveJob *job, const MxImage *image)
{
	struct stat now;

	if (*image->build_id)
		return strcmp(image->build_id, job->name) != 0;
	return job->source && stat(job->source, &now) == 0 && now.st_ino == job->status.st_ino &&
	       memcmp(&now.st_mtim, &job->status.st_mtim, sizeof(now.st_mtim)) != 0;
}

/* What the size limit has no room for is left out. A checksum file takes a block too. */
static bool store(const MxArchive *archive, const char *path, GBytes *bytes, GError **error)
{
	if (!mx_archive_quota_take(archive->quota, 0,
				   (int64_t)g_bytes_get_size(bytes) + MX_BLOCK_BYTES))
		return true;
	if (!mx_write_file(path, bytes, error))
		return false;
	mx_checksum_file_write(path);
	return true;
}

static bool copy(const MxArchive *archive, const ArchiveJob *job, GError **error)
{
	/* libelf's handles can't be shared between threads. */
	g_autoptr(MxImage) image = mx_image_from_bytes(g_bytes_ref(job->bytes));
	g_autofree char *path = g_build_filename(archive->directory, job->name, NULL);

	if (!image || was_overwritten(job, image))
		return mx_fail(error, MX_ERROR_CORRUPT, "it has been overwritten");
	image->status = job->status;
	mx_create_inner_directory(AT_FDCWD, archive->directory);
	if (!store(archive, path, image->bytes, error))
		return false;

	g_autoptr(MxImage) debug = job->source ? mx_debug_file_beside(image, job->source) : NULL;
	g_autofree char *debug_path = g_strconcat(path, MX_SUFFIX_DEBUG, NULL);

	return !debug || store(archive, debug_path, debug->bytes, error);
}

static void run_job(void *data, void *context)
{
	g_autofree ArchiveJob *job = data;
	MxArchive *archive = context;
	g_autoptr(GError) error = NULL;

	if (!copy(archive, job, &error) && !archive->failure)
		g_propagate_prefixed_error(&archive->failure, g_steal_pointer(&error),
					   "cannot archive %s: ", job->path);
	g_bytes_unref(job->bytes);
	g_free(job->name);
	g_free(job->path);
	g_free(job->source);
}

MxArchive *mx_archive_new(const char *experiment, MxArchiveQuota *quota)
{
	MxArchive *archive = g_new0(MxArchive, 1);

	archive->directory = g_build_filename(experiment, MX_PATH_ARCHIVE, NULL);
	archive->quota = quota;
	archive->added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	archive->thread = g_thread_pool_new(run_job, archive, 1, TRUE, NULL);
	return archive;
}

void mx_archive_add(MxArchive *archive, const MxMappedObject *object)
{
	if (!g_hash_table_add(archive->added, g_strdup(object->identity)))
		return;

	ArchiveJob job = { g_strdup(object->identity), g_strdup(object->path),
			   g_strdup(object->source), g_bytes_ref(object->image->bytes),
			   object->image->status };

	g_thread_pool_push(archive->thread, g_memdup2(&job, sizeof(job)), NULL);
}

bool mx_archive_finish(MxArchive *archive, GError **error)
{
	g_thread_pool_free(archive->thread, FALSE, TRUE);

	bool copied = !archive->failure;

	if (!copied)
		g_propagate_error(error, archive->failure);
	g_hash_table_unref(archive->added);
	g_free(archive->directory);
	g_free(archive);
	return copied;
}
