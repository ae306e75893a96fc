#include "common/format/reader.h"

#include <errno.h>
#include <zstd.h>

#include "common/base/error.h"
#include "common/base/file.h"

/* Records are decoded this many at a time, which keeps them in the cache. */
#define BATCH 512
/* After this many records, those that are to come are counted before they are read. */
#define TRUSTED_RECORDS (1 << 20)
#define MAX_COPIED_BYTES (1 << 28)

struct MxReader {
	const MxSchema *schema;
	ZSTD_DCtx *decompressor;
	GByteArray *stored, *payload;
	GHashTable *seen;  /* the checksums of the stream's chunks */
	GPtrArray *recent; /* those that are not in there yet */
	uint64_t batch[BATCH * MX_MAX_FIELDS];
};

typedef struct {
	MxSchemaColumn stored;
	MxCursor bytes;
	uint64_t previous;
	bool is_narrow; /* it has as many bytes as records */
} ColumnReader;

typedef struct {
	MxRecordKind kind;
	uint64_t count;
	size_t column_count;
	ColumnReader columns[MX_MAX_FIELDS];
} BlockReader;

typedef struct {
	MxRecordsFunc receive; /* or else */
	MxChunkFunc note;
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
	reader->seen = g_hash_table_new(NULL, NULL);
	reader->recent = g_ptr_array_new();
	return reader;
}

void mx_reader_free(MxReader *reader)
{
	if (!reader)
		return;
	ZSTD_freeDCtx(reader->decompressor);
	g_byte_array_unref(reader->stored);
	g_byte_array_unref(reader->payload);
	g_hash_table_unref(reader->seen);
	g_ptr_array_unref(reader->recent);
	g_free(reader);
}

/* Finds the known columns of the next block. */
static bool open_block(const MxSchema *schema, MxCursor *payload, BlockReader *block)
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
				(ColumnReader){ kind->columns[i], bytes, 0, size == block->count };
	}
	return true;
}

/*
 * Reads a number without a branch on its length, which would be guessed wrong. The 8 bytes at the
 * cursor must be readable, even past its end.
 */
static inline bool read_number(MxCursor *bytes, uint64_t *number)
{
	uint64_t word;

	memcpy(&word, bytes->at, sizeof(word));

	uint64_t ends = ~word & UINT64_C(0x8080808080808080);
	MxCursor taken;

	if (G_UNLIKELY(!ends))
		return mx_cursor_varint(bytes, number);
	word &= ends ^ (ends - 1);
	word = (word & UINT64_C(0x007f007f007f007f)) | (word & UINT64_C(0x7f007f007f007f00)) >> 1;
	word = (word & UINT64_C(0x00003fff00003fff)) | (word & UINT64_C(0x3fff00003fff0000)) >> 2;
	*number = (word & 0x0fffffff) | (word & UINT64_C(0x0fffffff00000000)) >> 4;
	return mx_cursor_take(bytes, __builtin_ctzll(ends) / 8 + 1, &taken);
}

/* Inlined once for each @type and @is_narrow, which says that every number is one byte. */
G_ALWAYS_INLINE static inline bool decode_numbers(ColumnReader *column, MxFieldType type,
						  bool is_narrow, char *member, size_t stride,
						  size_t count)
{
	MxCursor bytes = column->bytes;
	uint64_t value, previous = column->previous;

	for (; count; count--, member += stride) {
		if (is_narrow)
			value = *bytes.at++;
		else if (!read_number(&bytes, &value))
			return false;
		if (is_narrow && value >= 0x80)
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

G_ALWAYS_INLINE static inline bool decode_as(ColumnReader *column, MxFieldType type, char *member,
					     size_t stride, size_t count)
{
	return column->is_narrow ? decode_numbers(column, type, true, member, stride, count)
				 : decode_numbers(column, type, false, member, stride, count);
}

static bool decode_column(ColumnReader *column, char *records, size_t stride, size_t count)
{
	char *member = records + column->stored.field->offset;

	switch (column->stored.type) {
	case MX_FIELD_UINT:
		return decode_as(column, MX_FIELD_UINT, member, stride, count);
	case MX_FIELD_SINT:
		return decode_as(column, MX_FIELD_SINT, member, stride, count);
	case MX_FIELD_DELTA:
		return decode_as(column, MX_FIELD_DELTA, member, stride, count);
	default:
		for (size_t i = 0; i < count; i++, member += stride)
			if (!mx_cursor_string(&column->bytes, (const char **)member))
				return false;
		return true;
	}
}

/* Gives the fields that the block has no column for their default. */
static void fill_defaults(MxReader *reader, const BlockReader *block)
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

static void shift_times(MxReader *reader, size_t stride, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int64_t *time = (int64_t *)((char *)reader->batch + i * stride);

		*time = mx_schema_shift(reader->schema, *time);
	}
}

static Outcome read_block(MxReader *reader, BlockReader *block, const Receiver *to)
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

static bool is_plausible(const MxChunkHeader *header)
{
	return header->size && header->size <= MX_MAX_CHUNK_BYTES &&
	       header->packed_size <= 2 * MX_MAX_CHUNK_BYTES;
}

static Outcome read_payload(MxReader *reader, MxChunkFile *file, const MxChunkHeader *header,
			    const Receiver *to)
{
	const void *packed = is_plausible(header) ? mx_chunk_file_payload(file, header) : NULL;

	if (!packed || !mx_chunk_payload_is_intact(header, packed))
		return CHUNK_DAMAGED;
	if (header->size + sizeof(uint64_t) > reader->payload->len)
		g_byte_array_set_size(reader->payload, header->size + sizeof(uint64_t));
	memset(reader->payload->data + header->size, 0, sizeof(uint64_t));
	if (ZSTD_decompressDCtx(reader->decompressor, reader->payload->data, header->size, packed,
				header->packed_size) != header->size)
		return CHUNK_DAMAGED;

	MxCursor payload = mx_cursor(reader->payload->data, header->size);
	Outcome outcome = CHUNK_READ;
	uint64_t left = header->records;
	BlockReader block;

	while (outcome == CHUNK_READ && mx_cursor_left(&payload)) {
		if (!open_block(reader->schema, &payload, &block) || block.count > left)
			return CHUNK_DAMAGED;
		left -= block.count;
		if (block.kind != MX_RECORD_KINDS)
			outcome = read_block(reader, &block, to);
	}
	return outcome;
}

bool mx_reader_decode(MxReader *reader, MxChunkFile *file, const MxChunkHeader *header,
		      MxRecordsFunc receive, void *context)
{
	return read_payload(reader, file, header,
			    &(Receiver){ .receive = receive, .context = context }) == CHUNK_READ;
}

static uint64_t count_later_records(const MxChunkFile *file)
{
	g_autoptr(GByteArray) buffer = g_byte_array_new();
	MxChunkFile rest = { file->fd, file->end, buffer, .next = file->next };
	uint64_t count = 0;

	for (MxChunkHeader header; mx_chunk_file_next(&rest, &header);)
		count += header.records;
	return count;
}

/*
 * Every record has a time or an id, so two chunks of a sound stream are the same only if they are
 * of one instant. Most end later than all before them, and so need not be looked up.
 */
static bool is_repeated(MxReader *reader, const MxChunkHeader *header, bool is_latest)
{
	void *key = GSIZE_TO_POINTER((uint64_t)header->payload_crc << 32 | header->header_crc);

	if (is_latest) {
		g_ptr_array_add(reader->recent, key);
		return false;
	}
	for (guint i = 0; i < reader->recent->len; i++)
		g_hash_table_add(reader->seen, reader->recent->pdata[i]);
	g_ptr_array_set_size(reader->recent, 0);
	return !g_hash_table_add(reader->seen, key);
}

static Outcome take_chunk(MxReader *reader, MxChunkFile *file, const MxChunkHeader *header,
			  const Receiver *to)
{
	if (to->receive)
		return read_payload(reader, file, header, to);
	/* Room is made for the records that are listed, and each takes at least a byte. */
	if (!is_plausible(header) || header->records > header->size)
		return CHUNK_DAMAGED;
	g_assert(to->note);
	to->note(header, file->next - header->packed_size - sizeof(*header), to->context);
	return CHUNK_READ;
}

static bool read_chunks(MxReader *reader, const char *path, MxChunkFile *file, const Receiver *to,
			MxStreamHealth *health)
{
	uint64_t claimed = 0;
	MxChunkHeader header;

	g_hash_table_remove_all(reader->seen);
	g_ptr_array_set_size(reader->recent, 0);
	while (mx_chunk_file_next(file, &header)) {
		int64_t last_time = mx_schema_shift(reader->schema, header.last_time);

		if (claimed <= TRUSTED_RECORDS && (claimed += header.records) > TRUSTED_RECORDS &&
		    claimed + count_later_records(file) > MX_MAX_STREAM_RECORDS)
			return mx_fail(to->error, MX_ERROR_CORRUPT,
				       "%s has more records than the limit of %d", path,
				       MX_MAX_STREAM_RECORDS);
		/* An idle thread may be charged the same remainder twice, at its last active time.
		 */
		bool may_recur = header.first_time == header.last_time && !health->repeated_bytes;

		if (is_repeated(reader, &header, last_time > health->last_time) && !may_recur) {
			health->repeated_bytes += sizeof(header) + header.packed_size;
			continue;
		}
		Outcome outcome = take_chunk(reader, file, &header, to);

		if (outcome == CHUNK_REFUSED)
			return false;
		if (outcome == CHUNK_DAMAGED)
			health->damaged_bytes += sizeof(header) + header.packed_size;
		else
			health->records += header.records;
		health->last_time = MAX(health->last_time, last_time);
	}
	health->damaged_bytes += file->damaged_bytes;
	health->torn_bytes = file->torn_bytes;
	return true;
}

static bool read_file(MxReader *reader, const char *path, GByteArray *copy, const Receiver *to,
		      MxStreamHealth *health)
{
	g_autoptr(GError) problem = NULL;
	struct stat status;
	mx_autofd int fd = mx_open_regular(path, &status, &problem);

	*health = (MxStreamHealth){ 0 };
	if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT))
		return true;
	if (fd < 0) {
		g_propagate_error(to->error, g_steal_pointer(&problem));
		return false;
	}
	MxChunkFile file = { .fd = fd, .end = status.st_size, .buffer = reader->stored };

	if (copy && file.end <= MAX_COPIED_BYTES) {
		file.buffer = copy;
		mx_chunk_file_hold_all(&file);
	}
	if (!read_chunks(reader, path, &file, to, health))
		return false;
	errno = file.failure;
	return !file.failure || mx_fail_errno(to->error, "cannot read %s", path);
}

bool mx_reader_read(MxReader *reader, const char *path, MxRecordsFunc receive, void *context,
		    MxStreamHealth *health, GError **error)
{
	return read_file(reader, path, NULL, &(Receiver){ receive, NULL, context, error }, health);
}

bool mx_reader_list(MxReader *reader, const char *path, GByteArray *copy, MxChunkFunc note,
		    void *context, MxStreamHealth *health, GError **error)
{
	return read_file(reader, path, copy, &(Receiver){ NULL, note, context, error }, health);
}

static void ignore(G_GNUC_UNUSED const MxChunkHeader *header, G_GNUC_UNUSED uint64_t offset,
		   G_GNUC_UNUSED void *context)
{
}

int64_t mx_reader_last_time(MxReader *reader, const char *path)
{
	MxStreamHealth health = { 0 };

	mx_reader_list(reader, path, NULL, ignore, NULL, &health, NULL);
	return health.last_time;
}
