#include "common/format/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <zstd.h>

#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/file.h"

#define COMPRESSION_LEVEL 6
/* A part this long gets a zstd block, and so entropy tables, to itself. */
#define OWN_BLOCK_BYTES 256
/* A write may start a file, which takes a block. */
#define LEAST_JOB_BYTES 4096

struct MxWriter {
	char *directory;
	int directory_fd;
	GThreadPool *thread; /* NULL if it blocks */
	MxWriterGate gate;
	void *gate_context;
	ZSTD_CCtx *compressor;
	GError *failure;
	int64_t asked;
	_Atomic int64_t done;
};

typedef struct {
	GDestroyNotify call; /* or else a write: */
	void *argument;
	int64_t asked; /* the writer's, with this job */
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

static int open_to_append(int directory_fd, const char *path)
{
	const int flags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW;
	int fd = openat(directory_fd, path, flags);

	if (fd >= 0 || errno != ENOENT)
		return fd;

	g_autofree char *parent = g_path_get_dirname(path);

	if (!mx_create_inner_directories(directory_fd, parent))
		return -1;
	fd = mx_create_inner_file(directory_fd, path, flags);
	/* `mx mark` may have made the log meanwhile. */
	return fd < 0 && errno == EEXIST ? openat(directory_fd, path, flags) : fd;
}

static void write_job(MxWriter *writer, Job *job)
{
	if (job->parts)
		job->bytes = pack_chunk(writer->compressor, job->header, job->parts);

	size_t size;
	const void *bytes = g_bytes_get_data(job->bytes, &size);
	GError *failure = NULL;

	if (!writer->gate || writer->gate(job->path, size, writer->gate_context, &failure)) {
		mx_autofd int fd = open_to_append(writer->directory_fd, job->path);

		if (fd < 0 || !mx_write_all(fd, bytes, size))
			mx_fail_errno(&failure, "cannot write %s/%s", writer->directory, job->path);
	}
	g_atomic_pointer_set(&writer->failure, failure);
}

static void run_job(void *data, void *context)
{
	Job *job = data;

	if (job->call)
		job->call(job->argument);
	else if (!mx_writer_failure(context))
		write_job(context, job);
	((MxWriter *)context)->done = job->asked;
	g_clear_pointer(&job->parts, g_ptr_array_unref);
	g_clear_pointer(&job->bytes, g_bytes_unref);
	g_free(job->path);
	g_free(job);
}

MxWriter *mx_writer_new_blocking(const char *directory, GError **error)
{
	mx_autofd int fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0) {
		mx_fail_errno(error, "cannot open %s", directory);
		return NULL;
	}
	MxWriter *writer = g_new0(MxWriter, 1);

	writer->directory = g_strdup(directory);
	writer->directory_fd = g_steal_fd(&fd);
	writer->compressor = ZSTD_createCCtx();
	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
	return writer;
}

MxWriter *mx_writer_new(const char *directory, GError **error)
{
	MxWriter *writer = mx_writer_new_blocking(directory, error);

	if (!writer || (writer->thread = g_thread_pool_new(run_job, writer, 1, TRUE, error)))
		return writer;
	mx_writer_finish(writer, NULL);
	return NULL;
}

void mx_writer_set_gate(MxWriter *writer, MxWriterGate gate, void *context)
{
	writer->gate = gate;
	writer->gate_context = context;
}

static void submit(MxWriter *writer, Job job)
{
	int64_t size = job.bytes ? (int64_t)g_bytes_get_size(job.bytes) : 0;

	for (guint i = 0; job.parts && i < job.parts->len; i++)
		size += ((GByteArray *)job.parts->pdata[i])->len;
	job.asked = writer->asked += MAX(size, LEAST_JOB_BYTES);

	Job *copy = g_memdup2(&job, sizeof(job));

	if (writer->thread)
		g_thread_pool_push(writer->thread, copy, NULL);
	else
		run_job(copy, writer);
}

void mx_writer_append(MxWriter *writer, const char *path, GBytes *bytes)
{
	submit(writer, (Job){ .path = g_strdup(path), .bytes = bytes });
}

void mx_writer_append_chunk(MxWriter *writer, const char *path, const MxChunkHeader *header,
			    GPtrArray *parts)
{
	submit(writer, (Job){ .path = g_strdup(path), .parts = parts, .header = *header });
}

void mx_writer_call(MxWriter *writer, GDestroyNotify function, void *argument)
{
	submit(writer, (Job){ .call = function, .argument = argument });
}

MxWriterProgress mx_writer_progress(const MxWriter *writer)
{
	return (MxWriterProgress){ writer->asked, writer->done };
}

const GError *mx_writer_failure(MxWriter *writer)
{
	return g_atomic_pointer_get(&writer->failure);
}

bool mx_writer_finish(MxWriter *writer, GError **error)
{
	if (writer->thread)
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
