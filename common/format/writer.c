#include "common/format/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <zstd.h>

#include "common/base/error.h"
#include "common/base/file.h"

#define COMPRESSION_LEVEL 6
/* A part this long gets a zstd block, and so entropy tables, to itself. */
#define OWN_BLOCK_BYTES 256

struct MxWriter {
	char *directory;
	int directory_fd;
	GThreadPool *thread;
	ZSTD_CCtx *compressor;
	GError *failure;
};

typedef struct {
	char *path;
	GBytes *bytes; /* or else a chunk: */
	GPtrArray *parts;
	MxChunkHeader header;
} Job;

static GBytes *pack_chunk(ZSTD_CCtx *compressor, MxChunkHeader header, const GPtrArray *parts)
{
	size_t room = sizeof(header);

	for (guint i = 0; i < parts->len; i++) {
		const GByteArray *part = parts->pdata[i];

		header.size += part->len;
		room += ZSTD_compressBound(part->len);
	}
	ZSTD_outBuffer out = { g_malloc(room), room, sizeof(header) };

	ZSTD_CCtx_setPledgedSrcSize(compressor, header.size);
	for (guint i = 0; i < parts->len; i++) {
		const GByteArray *part = parts->pdata[i];
		ZSTD_inBuffer in = { part->data, part->len, 0 };
		ZSTD_EndDirective end =
			part->len < OWN_BLOCK_BYTES ? ZSTD_e_continue : ZSTD_e_flush;
		size_t result = ZSTD_compressStream2(compressor, &out, &in,
						     i + 1 == parts->len ? ZSTD_e_end : end);

		if (ZSTD_isError(result))
			g_error("cannot compress: %s", ZSTD_getErrorName(result));
	}
	header.packed_size = out.pos - sizeof(header);
	mx_chunk_sign(&header, (char *)out.dst + sizeof(header));
	memcpy(out.dst, &header, sizeof(header));
	return g_bytes_new_take(out.dst, out.pos);
}

static int open_to_append(int directory_fd, char *path)
{
	const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW;
	int fd = openat(directory_fd, path, flags, 0666);

	if (fd >= 0 || errno != ENOENT)
		return fd;
	for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		bool made = mkdirat(directory_fd, path, 0777) == 0 || errno == EEXIST;

		*slash = '/';
		if (!made)
			return -1;
	}
	return openat(directory_fd, path, flags, 0666);
}

static void write_job(MxWriter *writer, Job *job)
{
	if (job->parts)
		job->bytes = pack_chunk(writer->compressor, job->header, job->parts);

	size_t size;
	const void *bytes = g_bytes_get_data(job->bytes, &size);
	mx_autofd int fd = open_to_append(writer->directory_fd, job->path);

	if (fd < 0 || !mx_write_all(fd, bytes, size)) {
		GError *failure = NULL;

		mx_fail_errno(&failure, "cannot write %s/%s", writer->directory, job->path);
		g_atomic_pointer_set(&writer->failure, failure);
	}
}

static void run_job(void *data, void *context)
{
	Job *job = data;

	if (!mx_writer_failure(context))
		write_job(context, job);
	g_clear_pointer(&job->parts, g_ptr_array_unref);
	g_clear_pointer(&job->bytes, g_bytes_unref);
	g_free(job->path);
	g_free(job);
}

MxWriter *mx_writer_new(const char *directory, GError **error)
{
	mx_autofd int fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0) {
		mx_fail_errno(error, "cannot open %s", directory);
		return NULL;
	}
	g_autofree MxWriter *writer = g_new0(MxWriter, 1);

	writer->thread = g_thread_pool_new(run_job, writer, 1, TRUE, error);
	if (!writer->thread)
		return NULL;
	writer->directory = g_strdup(directory);
	writer->directory_fd = g_steal_fd(&fd);
	writer->compressor = ZSTD_createCCtx();
	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
	return g_steal_pointer(&writer);
}

void mx_writer_append(MxWriter *writer, const char *path, GBytes *bytes)
{
	Job job = { .path = g_strdup(path), .bytes = bytes };

	g_thread_pool_push(writer->thread, g_memdup2(&job, sizeof(job)), NULL);
}

void mx_writer_append_chunk(MxWriter *writer, const char *path, const MxChunkHeader *header,
			    GPtrArray *parts)
{
	Job job = { .path = g_strdup(path), .parts = parts, .header = *header };

	g_thread_pool_push(writer->thread, g_memdup2(&job, sizeof(job)), NULL);
}

const GError *mx_writer_failure(MxWriter *writer)
{
	return g_atomic_pointer_get(&writer->failure);
}

bool mx_writer_finish(MxWriter *writer, GError **error)
{
	g_thread_pool_free(writer->thread, FALSE, TRUE);

	bool written = !writer->failure;

	if (!written)
		g_propagate_error(error, writer->failure);
	ZSTD_freeCCtx(writer->compressor);
	mx_close(&writer->directory_fd);
	g_free(writer->directory);
	g_free(writer);
	return written;
}
