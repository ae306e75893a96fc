#include "common/format/reader.h"

#include <errno.h>
#include <zstd.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/chunk-file.h"

/* Records are decoded this many at a time, which keeps them in the cache. */
#define BATCH 512

struct MxReader {
	const MxSchema *schema;
	int64_t first, last;
	ZSTD_DCtx *decompressor;
	GByteArray *stored, *payload;
	bool stopped;
	uint64_t batch[BATCH * MX_MAX_FIELDS];
};

typedef struct {
	MxSchemaColumn stored;
	MxCursor bytes;
	uint64_t previous;
} Column;

typedef struct {
	MxRecordKind kind;
	uint64_t count;
	size_t column_count;
	Column columns[MX_MAX_FIELDS];
} Block;

typedef struct {
	MxRecordsFunc receive;
	void *context;
	GError **error;
} Receiver;

typedef enum {
	CHUNK_READ,
	CHUNK_DAMAGED,
	CHUNK_REFUSED, /* by the receiver */
} Outcome;

MxReader *mx_reader_new(const MxSchema *schema)
{
	MxReader *reader = g_new(MxReader, 1);

	reader->schema = schema;
	reader->decompressor = ZSTD_createDCtx();
	reader->stored = g_byte_array_new();
	reader->payload = g_byte_array_new();
	mx_reader_set_window(reader, INT64_MIN, INT64_MAX);
	return reader;
}

void mx_reader_set_window(MxReader *reader, int64_t first, int64_t last)
{
	reader->first = first;
	reader->last = last;
}

void mx_reader_stop(MxReader *reader)
{
	reader->stopped = true;
}

void mx_reader_free(MxReader *reader)
{
	if (!reader)
		return;
	ZSTD_freeDCtx(reader->decompressor);
	g_byte_array_unref(reader->stored);
	g_byte_array_unref(reader->payload);
	g_free(reader);
}

/* Finds the known columns of the next block. */
static bool open_block(const MxSchema *schema, MxCursor *payload, Block *block)
{
	uint64_t number, size;

	if (!mx_cursor_varint(payload, &number) || number >= schema->kind_count ||
	    !mx_cursor_varint(payload, &block->count))
		return false;

	const MxSchemaKind *kind = &schema->kinds[number];
	MxCursor sizes = *payload, bytes;

	for (size_t i = 0; i < kind->column_count; i++)
		if (!mx_cursor_varint(payload, &size))
			return false;
	block->kind = kind->kind;
	block->column_count = 0;
	for (size_t i = 0; i < kind->column_count; i++) {
		if (!mx_cursor_varint(&sizes, &size) || !mx_cursor_take(payload, size, &bytes))
			return false;
		if (kind->columns[i].field)
			block->columns[block->column_count++] =
				(Column){ kind->columns[i], bytes, 0 };
	}
	return true;
}

static bool decode_column(Column *column, char *records, size_t stride, size_t count)
{
	MxFieldType type = column->stored.type;
	MxCursor bytes = column->bytes;
	uint64_t value, previous = column->previous;
	char *member = records + column->stored.field->offset;

	for (size_t i = 0; i < count; i++, member += stride) {
		if (type == MX_FIELD_STRING) {
			if (!mx_cursor_string(&bytes, (const char **)member))
				return false;
			continue;
		}
		if (!mx_cursor_varint(&bytes, &value))
			return false;
		if (type != MX_FIELD_UINT)
			value = (value >> 1) ^ -(value & 1);
		if (type == MX_FIELD_DELTA)
			value = previous += value;
		*(uint64_t *)member = value;
	}
	column->bytes = bytes;
	column->previous = previous;
	return true;
}

/* Gives the fields that the block has no column for their default. */
static void fill_defaults(MxReader *reader, const Block *block)
{
	const MxRecordType *type = &mx_record_types[block->kind];
	size_t count = MIN(block->count, BATCH);

	if (!type->fields[block->column_count].name)
		return;
	memset(reader->batch, 0, count * type->size);
	for (const MxField *field = type->fields; field->name; field++)
		for (size_t i = 0; field->type == MX_FIELD_STRING && i < count; i++)
			*(const char **)((char *)reader->batch + i * type->size + field->offset) =
				"";
}

static int64_t shifted(const MxReader *reader, int64_t time)
{
	return MIN(time, INT64_MAX - reader->schema->shift) + reader->schema->shift;
}

static void shift_times(MxReader *reader, size_t stride, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int64_t *time = (int64_t *)((char *)reader->batch + i * stride);

		*time = shifted(reader, *time);
	}
}

static Outcome read_block(MxReader *reader, Block *block, const Receiver *to)
{
	size_t stride = mx_record_types[block->kind].size;

	fill_defaults(reader, block);
	for (uint64_t done = 0; done < block->count; done += BATCH) {
		size_t count = MIN(block->count - done, BATCH);

		for (size_t i = 0; i < block->column_count; i++)
			if (!decode_column(&block->columns[i], (char *)reader->batch, stride,
					   count))
				return CHUNK_DAMAGED;
		if (reader->schema->shift && mx_record_types[block->kind].timed)
			shift_times(reader, stride, count);
		if (!to->receive(block->kind, reader->batch, count, to->context, to->error))
			return CHUNK_REFUSED;
	}
	return CHUNK_READ;
}

static Outcome read_payload(MxReader *reader, const MxChunkHeader *header, const void *packed,
			    const Receiver *to)
{
	if (!header->size || header->size > MX_MAX_CHUNK_BYTES ||
	    !mx_chunk_payload_is_intact(header, packed))
		return CHUNK_DAMAGED;
	if (header->size > reader->payload->len)
		g_byte_array_set_size(reader->payload, header->size);
	if (ZSTD_decompressDCtx(reader->decompressor, reader->payload->data, header->size, packed,
				header->packed_size) != header->size)
		return CHUNK_DAMAGED;

	MxCursor payload = mx_cursor(reader->payload->data, header->size);
	Outcome outcome = CHUNK_READ;
	Block block;

	while (outcome == CHUNK_READ && mx_cursor_left(&payload)) {
		if (!open_block(reader->schema, &payload, &block))
			return CHUNK_DAMAGED;
		if (block.kind != MX_RECORD_KINDS)
			outcome = read_block(reader, &block, to);
	}
	return outcome;
}

static bool is_outside(const MxReader *reader, const MxChunkHeader *header)
{
	return header->first_time <= header->last_time &&
	       (shifted(reader, header->last_time) < reader->first ||
		shifted(reader, header->first_time) > reader->last);
}

static bool read_chunks(MxReader *reader, MxChunkFile *file, const Receiver *to,
			MxStreamHealth *health)
{
	MxChunkHeader header;

	for (reader->stopped = false; !reader->stopped && mx_chunk_file_next(file, &header);) {
		Outcome outcome = CHUNK_READ;

		if (is_outside(reader, &header)) {
			health->passed_records += header.records;
		} else {
			const void *packed = mx_chunk_file_payload(file, &header);

			outcome =
				packed ? read_payload(reader, &header, packed, to) : CHUNK_DAMAGED;
		}
		if (outcome == CHUNK_REFUSED)
			return false;
		if (outcome == CHUNK_DAMAGED)
			health->damaged_bytes += sizeof(header) + header.packed_size;
		else
			health->records += header.records;
		health->last_time = MAX(health->last_time, shifted(reader, header.last_time));
	}
	health->damaged_bytes += file->damaged_bytes;
	health->torn_bytes = file->torn_bytes;
	return true;
}

bool mx_reader_read(MxReader *reader, const char *path, MxRecordsFunc receive, void *context,
		    MxStreamHealth *health, GError **error)
{
	g_autoptr(GError) problem = NULL;
	struct stat status;
	mx_autofd int fd = mx_open_regular(path, &status, &problem);

	*health = (MxStreamHealth){ 0 };
	if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT))
		return true;
	if (fd < 0) {
		g_propagate_error(error, g_steal_pointer(&problem));
		return false;
	}
	MxChunkFile file = { .fd = fd, .end = status.st_size, .buffer = reader->stored };

	if (!read_chunks(reader, &file, &(Receiver){ receive, context, error }, health))
		return false;
	errno = file.failure;
	return !file.failure || mx_fail_errno(error, "cannot read %s", path);
}
