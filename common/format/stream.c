#include "common/format/stream.h"

#define FLUSH_BYTES (MX_MAX_CHUNK_BYTES / 16)

#define MAX_VARINT_BYTES 10

/* A call into GLib for each value would cost more than encoding it. */
typedef struct {
	uint8_t *bytes;
	uint32_t size, room;
	uint64_t previous;
} ColumnWriter;

typedef struct {
	uint64_t count;
	ColumnWriter columns[MX_MAX_FIELDS + 1];
} BlockWriter;

struct MxStream {
	MxWriter *writer;
	char *path;
	MxChunkHeader header;
	size_t size;
	BlockWriter *blocks[MX_RECORD_KINDS];
};

static void start_chunk(MxStream *stream)
{
	stream->header = (MxChunkHeader){ .first_time = INT64_MAX, .last_time = INT64_MIN };
	stream->size = 0;
}

MxStream *mx_stream_new(MxWriter *writer, const char *directory, const char *name)
{
	MxStream *stream = g_new0(MxStream, 1);

	stream->writer = writer;
	stream->path = g_build_filename(directory, name, NULL);
	start_chunk(stream);
	return stream;
}

static uint8_t *make_room(ColumnWriter *column, size_t size)
{
	if (column->room - column->size < size) {
		column->room = 2 * (column->size + size);
		column->bytes = g_realloc(column->bytes, column->room);
	}
	return column->bytes + column->size;
}

static inline size_t put_varint(ColumnWriter *out, uint64_t value)
{
	uint8_t *bytes = make_room(out, MAX_VARINT_BYTES);
	size_t size = 0;

	for (; value >= 0x80; value >>= 7)
		bytes[size++] = value | 0x80;
	bytes[size++] = value;
	out->size += size;
	return size;
}

static size_t put_field(ColumnWriter *out, MxFieldType type, const void *member)
{
	if (type == MX_FIELD_STRING) {
		const char *text = *(const char *const *)member ?: "";
		size_t size = strlen(text) + 1;

		memcpy(make_room(out, size), text, size);
		out->size += size;
		return size;
	}
	uint64_t value = *(const uint64_t *)member;

	if (type == MX_FIELD_DELTA) {
		value -= out->previous;
		out->previous += value;
	}
	return put_varint(out, type == MX_FIELD_UINT ? value : (value << 1) ^ -(value >> 63));
}

void mx_stream_append(MxStream *stream, MxRecordKind kind, const void *record)
{
	const MxRecordType *type = &mx_record_types[kind];

	if (!stream->blocks[kind])
		stream->blocks[kind] = g_new0(BlockWriter, 1);

	BlockWriter *block = stream->blocks[kind];

	for (size_t i = 0; type->fields[i].name; i++)
		stream->size += put_field(&block->columns[i], type->fields[i].type,
					  (const char *)record + type->fields[i].offset);
	block->count++;
	stream->header.records++;
	if (type->timed) {
		int64_t time = *(const int64_t *)record;

		stream->header.first_time = MIN(stream->header.first_time, time);
		stream->header.last_time = MAX(stream->header.last_time, time);
	}
	if (stream->size >= FLUSH_BYTES)
		mx_stream_flush(stream);
}

/* A block is its kind, its record count, each column's size, and then the columns. */
static void add_block(GPtrArray *parts, MxRecordKind kind, BlockWriter *block)
{
	ColumnWriter head = { 0 };

	put_varint(&head, kind);
	put_varint(&head, block->count);
	for (const ColumnWriter *column = block->columns; column->size; column++)
		put_varint(&head, column->size);
	g_ptr_array_add(parts, g_byte_array_new_take(head.bytes, head.size));
	for (const ColumnWriter *column = block->columns; column->size; column++)
		g_ptr_array_add(parts, g_byte_array_new_take(column->bytes, column->size));
}

void mx_stream_flush(MxStream *stream)
{
	if (!stream->header.records)
		return;

	GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);

	for (int kind = 0; kind < MX_RECORD_KINDS; kind++) {
		g_autofree BlockWriter *block = g_steal_pointer(&stream->blocks[kind]);

		if (block)
			add_block(parts, kind, block);
	}
	mx_writer_append_chunk(stream->writer, stream->path, &stream->header, parts);
	start_chunk(stream);
}

void mx_stream_close(MxStream *stream)
{
	if (!stream)
		return;
	mx_stream_flush(stream);
	g_free(stream->path);
	g_free(stream);
}
