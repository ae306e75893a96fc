/*
 * Series compress well only over many rows, so each row is also appended to a tail, which is
 * removed once its rows are in a chunk.
 */
#include "common/format/platform_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "common/base/create.h"
#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/chunk.h"
#include "common/format/document.h"
#include "common/format/layout.h"

/* Columns hold few repeats, so a search for them gains little. */
#define COMPRESSION_LEVEL 1
/* At 10 bytes each, these fit in a chunk. */
#define MAX_CHUNK_VALUES (1 << 20)
/* Like columns of this many bytes get a zstd block, and so entropy tables, to themselves. */
#define OWN_BLOCK_BYTES 1024

typedef struct {
	unsigned number;
	MxQuantity quantity;
	int64_t raw, before; /* in this reading and the last, or MX_RAW_GAP */
	int64_t *rows;       /* NULL while all of this chunk's are gaps */
} Series;

struct MxPlatformWriter {
	char *directory;
	int directory_fd, tail_fd;
	bool failed, omits_tail;
	ZSTD_CCtx *compressor;
	GByteArray *payload, *packed;

	GHashTable *numbers;   /* by "QUANTITY INSTANCE" */
	GPtrArray *series;     /* by number */
	GPtrArray *in_chunk;   /* the series that have rows */
	GByteArray *new_names; /* not yet written */

	int64_t last_time; /* of the last reading, or -1 */
	bool interrupted;
	size_t rows;
	int64_t starts[MX_MAX_PLATFORM_ROWS], ends[MX_MAX_PLATFORM_ROWS];
};

static void free_series(void *data)
{
	g_free(((Series *)data)->rows);
	g_free(data);
}

bool mx_platform_writer_configure(MxPlatformWriter *writer, const json_t *configuration,
				  GError **error)
{
	g_autofree char *path =
		g_strdup_printf("/proc/self/fd/%d/" MX_PATH_CONFIGURATION, writer->directory_fd);
	g_autoptr(GBytes) text = mx_document_dump(configuration);

	if (mx_write_file(path, text, NULL))
		return true;
	writer->failed = true;
	return mx_fail_errno(error, "cannot write %s/" MX_PATH_CONFIGURATION, writer->directory);
}

MxPlatformWriter *mx_platform_writer_new(const char *experiment, const json_t *configuration,
					 GError **error)
{
	g_autofree char *directory = g_build_filename(experiment, MX_PATH_PLATFORM, NULL);
	int fd = mx_create_inner_directory(AT_FDCWD, directory)
			 ? open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC)
			 : -1;

	if (fd < 0) {
		mx_fail_errno(error, "cannot make %s", directory);
		return NULL;
	}
	MxPlatformWriter *writer = g_new(MxPlatformWriter, 1);

	*writer = (MxPlatformWriter){
		.directory = g_steal_pointer(&directory),
		.directory_fd = fd,
		.tail_fd = -1,
		.compressor = ZSTD_createCCtx(),
		.payload = g_byte_array_new(),
		.packed = g_byte_array_new(),
		.numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.series = g_ptr_array_new_with_free_func(free_series),
		.in_chunk = g_ptr_array_new(),
		.new_names = g_byte_array_new(),
		.last_time = -1,
		.interrupted = true,
	};
	if (mx_platform_writer_configure(writer, configuration, error))
		return writer;
	mx_platform_writer_finish(writer, NULL);
	return NULL;
}

void mx_platform_writer_omit_tail(MxPlatformWriter *writer)
{
	writer->omits_tail = true;
}

static void put_string(GByteArray *out, const char *text)
{
	g_byte_array_append(out, (const guint8 *)text, strnlen(text, MX_MAX_SERIES_NAME_BYTES));
	g_byte_array_append(out, (const guint8 *)"", 1);
}

unsigned mx_platform_writer_series(MxPlatformWriter *writer, MxQuantity quantity,
				   const char *instance)
{
	g_autofree char *key = g_strdup_printf("%d %s", quantity, instance);
	const Series *known = g_hash_table_lookup(writer->numbers, key);
	const MxQuantityType *type = &mx_quantities[quantity];

	if (known || writer->series->len == MX_MAX_SERIES)
		return known ? known->number : MX_MAX_SERIES;

	Series *series = g_new(Series, 1);

	*series = (Series){ writer->series->len, quantity, MX_RAW_GAP, MX_RAW_GAP, NULL };
	g_ptr_array_add(writer->series, series);
	g_hash_table_insert(writer->numbers, g_steal_pointer(&key), series);
	mx_put_varint(writer->new_names, series->number);
	put_string(writer->new_names, type->name);
	put_string(writer->new_names, instance);
	put_string(writer->new_names, type->unit);
	mx_put_varint(writer->new_names, type->kind);
	mx_put_varint(writer->new_names, type->multiplier);
	mx_put_varint(writer->new_names, type->divisor);
	return series->number;
}

void mx_platform_writer_set(MxPlatformWriter *writer, unsigned series, uint64_t raw)
{
	if (series < writer->series->len && raw < MX_MAX_PLATFORM_VALUE)
		((Series *)writer->series->pdata[series])->raw = (int64_t)raw;
}

void mx_platform_writer_restart(MxPlatformWriter *writer, unsigned series)
{
	if (series < writer->series->len)
		((Series *)writer->series->pdata[series])->before = MX_RAW_GAP;
}

/* Makes a chunk of @payload, in which a zstd block ends at each of the @cuts, if any. */
static void pack(MxPlatformWriter *writer, MxChunkHeader header, const GByteArray *payload,
		 const GArray *cuts)
{
	guint blocks = cuts ? cuts->len + 1 : 1;

	g_byte_array_set_size(writer->packed, sizeof(header) + ZSTD_compressBound(payload->len) +
						      (size_t)blocks * 16);

	ZSTD_outBuffer out = { writer->packed->data, writer->packed->len, sizeof(header) };
	ZSTD_inBuffer in = { payload->data, 0, 0 };

	/* A negative level leaves out the entropy coder, whose tables cost more than one row. */
	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel,
			       header.records == 1 ? -1 : COMPRESSION_LEVEL);
	ZSTD_CCtx_setPledgedSrcSize(writer->compressor, payload->len);
	for (guint i = 0; i < blocks; i++) {
		bool last = i + 1 == blocks;

		in.size = last ? payload->len : g_array_index(cuts, guint, i);

		size_t result = ZSTD_compressStream2(writer->compressor, &out, &in,
						     last ? ZSTD_e_end : ZSTD_e_flush);

		if (ZSTD_isError(result))
			g_error("cannot compress: %s", ZSTD_getErrorName(result));
	}
	header.size = payload->len;
	header.packed_size = out.pos - sizeof(header);
	mx_chunk_sign(&header, writer->packed->data + sizeof(header));
	memcpy(writer->packed->data, &header, sizeof(header));
	g_byte_array_set_size(writer->packed, out.pos);
}

/* Appends the chunk that was packed last to the file @name, which is opened as *@fd if need be. */
static bool append(MxPlatformWriter *writer, const char *name, int *fd, GError **error)
{
	const int flags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW;

	if (*fd < 0)
		*fd = openat(writer->directory_fd, name, flags);
	if (*fd < 0 && errno == ENOENT)
		*fd = mx_create_inner_file(writer->directory_fd, name, flags);
	if (*fd >= 0 && mx_write_all(*fd, writer->packed->data, writer->packed->len))
		return true;
	writer->failed = true;
	return mx_fail_errno(error, "cannot write %s/%s", writer->directory, name);
}

/* They are written twice, since every row depends on them. */
static bool write_names(MxPlatformWriter *writer, GError **error)
{
	mx_autofd int fd = -1;

	if (!writer->new_names->len)
		return true;
	pack(writer, (MxChunkHeader){ .first_time = INT64_MAX, .last_time = INT64_MIN },
	     writer->new_names, NULL);
	g_byte_array_set_size(writer->new_names, 0);
	for (int copy = 0; copy < 2; copy++)
		if (!append(writer, MX_PATH_SERIES_NAMES, &fd, error))
			return false;
	return true;
}

/* Packs the rows from @first on. */
static void pack_rows(MxPlatformWriter *writer, size_t first)
{
	GByteArray *payload = g_byte_array_set_size(writer->payload, 0);
	g_autoptr(GByteArray) columns = g_byte_array_new();
	g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(guint));
	size_t count = writer->rows - first;
	guint cut = 0;

	for (size_t i = first; i < writer->rows; i++) {
		mx_put_varint(payload, writer->starts[i] - (i > first ? writer->ends[i - 1] : 0));
		mx_put_varint(payload, writer->ends[i] - writer->starts[i]);
	}
	mx_put_varint(payload, writer->in_chunk->len);
	for (guint i = 0; i < writer->in_chunk->len; i++) {
		Series *const *series = (Series **)&writer->in_chunk->pdata[i];
		guint start = columns->len;

		if (count > 1 && (!i || (series[0]->quantity != series[-1]->quantity &&
					 start - cut >= OWN_BLOCK_BYTES))) {
			cut = start;
			g_array_append_val(cuts, cut);
		}
		mx_column_encode(columns, (*series)->rows + first, count);
		mx_put_varint(payload, (*series)->number);
		mx_put_varint(payload, columns->len - start);
	}
	for (guint i = 0; i < cuts->len; i++)
		g_array_index(cuts, guint, i) += payload->len;
	g_byte_array_append(payload, columns->data, columns->len);
	pack(writer,
	     (MxChunkHeader){ .records = count,
			      .first_time = writer->starts[first],
			      .last_time = writer->ends[writer->rows - 1] },
	     payload, cuts);
}

static int by_quantity(const void *a, const void *b)
{
	return (int)(*(Series *const *)a)->quantity - (int)(*(Series *const *)b)->quantity;
}

static bool seal_chunk(MxPlatformWriter *writer, GError **error)
{
	mx_autofd int fd = -1;

	g_ptr_array_sort(writer->in_chunk, by_quantity);
	pack_rows(writer, 0);
	for (guint i = 0; i < writer->in_chunk->len; i++)
		g_clear_pointer(&((Series *)writer->in_chunk->pdata[i])->rows, g_free);
	g_ptr_array_set_size(writer->in_chunk, 0);
	writer->rows = 0;
	if (!append(writer, MX_PATH_SERIES, &fd, error))
		return false;
	/* Cutting it short would pull the pages from under a reader. */
	unlinkat(writer->directory_fd, MX_PATH_SERIES_TAIL, 0);
	mx_close(&writer->tail_fd);
	return true;
}

static int64_t row_value(const Series *series)
{
	if (mx_quantities[series->quantity].kind == MX_SERIES_GAUGE)
		return series->raw;
	if (series->before == MX_RAW_GAP || series->raw < series->before)
		return MX_RAW_GAP;
	return series->raw - series->before;
}

static void add_value(MxPlatformWriter *writer, Series *series)
{
	int64_t value = row_value(series);

	if (value == MX_RAW_GAP)
		return;
	if (!series->rows) {
		series->rows = g_new(int64_t, MX_MAX_PLATFORM_ROWS);
		for (size_t i = 0; i < MX_MAX_PLATFORM_ROWS; i++)
			series->rows[i] = MX_RAW_GAP;
		g_ptr_array_add(writer->in_chunk, series);
	}
	series->rows[writer->rows] = value;
}

bool mx_platform_writer_commit(MxPlatformWriter *writer, int64_t time, GError **error)
{
	bool ends_row = !writer->interrupted;

	if (writer->failed)
		return mx_fail(error, MX_ERROR_CORRUPT, "writing %s has failed", writer->directory);
	time = MAX(time, writer->last_time + 1);
	for (guint i = 0; i < writer->series->len; i++) {
		Series *series = writer->series->pdata[i];

		if (ends_row)
			add_value(writer, series);
		series->before = series->raw;
		series->raw = MX_RAW_GAP;
	}
	writer->starts[writer->rows] = writer->last_time;
	writer->ends[writer->rows] = writer->last_time = time;
	writer->rows += ends_row;
	writer->interrupted = false;
	if (!write_names(writer, error))
		return false;
	if (writer->rows == MX_MAX_PLATFORM_ROWS ||
	    writer->rows * writer->in_chunk->len >= MAX_CHUNK_VALUES)
		return seal_chunk(writer, error);
	if (!ends_row || writer->omits_tail)
		return true;
	pack_rows(writer, writer->rows - 1);
	return append(writer, MX_PATH_SERIES_TAIL, &writer->tail_fd, error);
}

void mx_platform_writer_interrupt(MxPlatformWriter *writer)
{
	writer->interrupted = true;
}

bool mx_platform_writer_finish(MxPlatformWriter *writer, GError **error)
{
	bool written = writer->failed || !writer->rows || seal_chunk(writer, error);

	mx_close(&writer->directory_fd);
	mx_close(&writer->tail_fd);
	ZSTD_freeCCtx(writer->compressor);
	g_byte_array_unref(writer->payload);
	g_byte_array_unref(writer->packed);
	g_byte_array_unref(writer->new_names);
	g_hash_table_unref(writer->numbers);
	g_ptr_array_unref(writer->in_chunk);
	g_ptr_array_unref(writer->series);
	g_free(writer->directory);
	g_free(writer);
	return written;
}
