#include <sys/stat.h>
#include <zstd.h>

#include "common/format/reader.h"
#include "common/format/stream.h"
#include "testsuite/unit/common/scratch.h"

#define STREAM "stream"
#define CHUNKS 3

/* Records are compared as lines of text, such as "mark 5 name". */
static void describe(GString *text, MxRecordKind kind, const char *record)
{
	g_string_append(text, mx_record_types[kind].name);
	for (const MxField *field = mx_record_types[kind].fields; field->name; field++) {
		const void *member = record + field->offset;

		if (field->type == MX_FIELD_STRING)
			g_string_append_printf(text, " %s", *(const char *const *)member);
		else
			g_string_append_printf(text, " %" G_GINT64_FORMAT,
					       *(const int64_t *)member);
	}
	g_string_append_c(text, '\n');
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *text,
		    G_GNUC_UNUSED GError **error)
{
	for (size_t i = 0; i < count; i++)
		describe(text, kind, (const char *)records + i * mx_record_types[kind].size);
	return true;
}

static MxSchema *current_schema(void)
{
	json_auto_t *records = mx_schema_to_json();

	return mx_schema_from_json(records, NULL);
}

static MxStreamHealth assert_reads(MxReader *reader, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);
	MxStreamHealth health;

	g_assert_true(mx_reader_read(reader, scratch_path(STREAM), receive, text, &health, NULL));
	g_assert_cmpstr(text->str, ==, expected);
	return health;
}

static void fill_randomly(uint64_t *record, const MxRecordType *type)
{
	static const char *const texts[] = { "", "x", "a b\xff", "имя" };
	static const uint64_t edges[] = { 0, 1, 127, 128, INT64_MAX, INT64_MIN, UINT64_MAX };

	for (const MxField *field = type->fields; field->name; field++) {
		uint64_t *member = record + field->offset / sizeof(*record);
		uint32_t random = g_test_rand_int();

		if (field->type == MX_FIELD_STRING)
			memcpy(member, &texts[random % G_N_ELEMENTS(texts)], sizeof(*member));
		else
			*member = random % 2 ? edges[random % G_N_ELEMENTS(edges)] : random;
	}
}

static void test_fields_cover_records(void)
{
	for (int kind = 0; kind < MX_RECORD_KINDS; kind++) {
		const MxRecordType *type = &mx_record_types[kind];
		size_t size = 0;

		for (const MxField *field = type->fields; field->name; field++) {
			g_assert_cmpuint(field->offset, ==, size);
			size += sizeof(uint64_t);
		}
		g_assert_cmpuint(size, ==, type->size);
		g_assert_cmpint(type->timed, ==, !g_strcmp0(type->fields[0].name, "time"));
	}
}

static void test_round_trip(void)
{
	const uint64_t per_kind = 1200;
	g_autoptr(MxSchema) schema = current_schema();
	g_autoptr(MxReader) reader = mx_reader_new(schema);
	g_autoptr(GString) expected = g_string_new(NULL);
	MxWriter *writer = mx_writer_new(scratch_directory(), NULL);
	MxStream *stream = mx_stream_new(writer, "", STREAM);
	uint64_t record[MX_MAX_FIELDS];

	for (int kind = 0; kind < MX_RECORD_KINDS; kind++) {
		for (uint64_t i = 0; i < per_kind; i++) {
			fill_randomly(record, &mx_record_types[kind]);
			describe(expected, kind, (char *)record);
			mx_stream_append(stream, kind, record);
		}
	}
	mx_stream_close(stream);
	g_assert_true(mx_writer_finish(writer, NULL));

	MxStreamHealth health = assert_reads(reader, expected->str);

	g_assert_cmpuint(health.records, ==, per_kind * MX_RECORD_KINDS);
	g_assert_cmpuint(health.damaged_bytes + health.torn_bytes, ==, 0);
}

/* Appends a chunk with the one @record, and returns the stream's size. */
static size_t append_chunk(MxRecordKind kind, const void *record)
{
	MxWriter *writer = mx_writer_new(scratch_directory(), NULL);
	MxStream *stream = mx_stream_new(writer, "", STREAM);
	struct stat status;

	mx_stream_append(stream, kind, record);
	mx_stream_close(stream);
	g_assert_true(mx_writer_finish(writer, NULL));
	g_assert_no_errno(stat(scratch_path(STREAM), &status));
	return status.st_size;
}

/* Chunk N, from 0, has a mark at time N and ends at @ends[N]. Returns the stream's bytes. */
static char *write_marks(size_t ends[CHUNKS])
{
	char *bytes = NULL;

	for (int i = 0; i < CHUNKS; i++)
		ends[i] = append_chunk(MX_RECORD_MARK, &(MxMarkRecord){ i, "m" });
	g_assert_true(g_file_get_contents(scratch_path(STREAM), &bytes, NULL, NULL));
	return bytes;
}

static void note_chunk(const MxChunkHeader *header, uint64_t offset, void *text)
{
	g_string_append_printf(text, "%d@%d ", (int)header->first_time, (int)offset);
}

static void test_list(void)
{
	g_autoptr(MxSchema) schema = current_schema();
	g_autoptr(MxReader) reader = mx_reader_new(schema);
	g_autoptr(GByteArray) copy = g_byte_array_new();
	g_autoptr(GString) found = g_string_new(NULL), expected = g_string_new(NULL);
	size_t ends[CHUNKS];
	g_autofree char *bytes = write_marks(ends);
	MxStreamHealth health;

	for (int i = 0; i < CHUNKS; i++)
		g_string_append_printf(expected, "%d@%zu ", i, i ? ends[i - 1] : 0);
	g_assert_true(mx_reader_list(reader, scratch_path(STREAM), copy, note_chunk, found, &health,
				     NULL));
	g_assert_cmpstr(found->str, ==, expected->str);
	g_assert_cmpmem(copy->data, copy->len, bytes, ends[CHUNKS - 1]);
	g_assert_cmpuint(health.records, ==, CHUNKS);
	g_assert_cmpint(health.last_time, ==, CHUNKS - 1);
}

static void test_cuts(void)
{
	static const char *const kept[CHUNKS] = { "", "mark 0 m\n", "mark 0 m\nmark 1 m\n" };
	g_autoptr(MxSchema) schema = current_schema();
	g_autoptr(MxReader) reader = mx_reader_new(schema);
	size_t ends[CHUNKS], size = 0;
	g_autofree char *bytes = write_marks(ends);

	for (int chunk = 0; chunk < CHUNKS; chunk++) {
		for (size_t start = size; size < ends[chunk]; size++) {
			scratch_write(STREAM, bytes, (gssize)size);

			MxStreamHealth health = assert_reads(reader, kept[chunk]);

			g_assert_cmpuint(health.torn_bytes, ==, size - start);
			g_assert_cmpuint(health.damaged_bytes, ==, 0);
		}
	}
}

static void test_bit_flips(void)
{
	static const char *const kept[CHUNKS] = { "mark 1 m\nmark 2 m\n", "mark 0 m\nmark 2 m\n",
						  "mark 0 m\nmark 1 m\n" };
	g_autoptr(MxSchema) schema = current_schema();
	g_autoptr(MxReader) reader = mx_reader_new(schema);
	size_t ends[CHUNKS], bit = 0;
	g_autofree char *bytes = write_marks(ends);

	for (int chunk = 0; chunk < CHUNKS; chunk++) {
		for (size_t start = bit / 8; bit / 8 < ends[chunk]; bit++) {
			bytes[bit / 8] ^= 1 << bit % 8;
			scratch_write(STREAM, bytes, (gssize)ends[CHUNKS - 1]);
			bytes[bit / 8] ^= 1 << bit % 8;

			MxStreamHealth health = assert_reads(reader, kept[chunk]);

			g_assert_cmpuint(health.damaged_bytes, ==, ends[chunk] - start);
			g_assert_cmpuint(health.records, ==, CHUNKS - 1);
		}
	}
}

static void write_payload(const uint8_t *payload, size_t size)
{
	struct __attribute__((packed)) {
		MxChunkHeader header;
		char packed[256];
	} chunk = { .header = { .size = size, .records = 10, .first_time = 1 } };

	chunk.header.packed_size =
		ZSTD_compress(chunk.packed, sizeof(chunk.packed), payload, size, 1);
	mx_chunk_sign(&chunk.header, chunk.packed);
	scratch_write(STREAM, &chunk, sizeof(chunk.header) + chunk.header.packed_size);
}

/* A later writer has put a new kind first, and a new field between those of a mark. */
static void test_later_writer(void)
{
	json_auto_t *records = mx_schema_to_json();
	json_t *field = json_pack("{ss ss}", "name", "colour", "type", "rgb");
	json_t *mark_fields = json_object_get(json_array_get(records, MX_RECORD_MARK), "fields");
	/* clang-format off */
	static const uint8_t payload[] = {
		/* kind, records, the columns' sizes, the columns */
		0,                  1, 3,       9, 9, 9,
		MX_RECORD_MARK + 1, 1, 1, 3, 2, 10, 9, 9, 9, 'm', 0,
	};
	/* clang-format on */

	json_array_insert(mark_fields, 1, field);
	json_array_insert_new(records, 0, json_pack("{ss s[o]}", "name", "paint", "fields", field));

	g_autoptr(MxSchema) schema = mx_schema_from_json(records, NULL);
	g_autoptr(MxReader) reader = mx_reader_new(schema);

	write_payload(payload, sizeof(payload));
	g_assert_cmpuint(assert_reads(reader, "mark 5 m\n").damaged_bytes, ==, 0);
}

static void test_earlier_writer(void)
{
	json_auto_t *records = mx_schema_to_json();
	static const uint8_t payload[] = { MX_RECORD_INVALIDATION, 1, 1, 1, 1, 10, 4, 1 };
	json_t *fields = json_object_get(json_array_get(records, MX_RECORD_INVALIDATION), "fields");

	while (json_array_size(fields) > 3)
		json_array_remove(fields, 3);
	json_array_remove(records, MX_RECORD_CODE_COPY);

	g_autoptr(MxSchema) schema = mx_schema_from_json(records, NULL);
	g_autoptr(MxReader) reader = mx_reader_new(schema);

	write_payload(payload, sizeof(payload));
	g_assert_cmpuint(assert_reads(reader, "invalidation 5 2 1   0 0 0\n").damaged_bytes, ==, 0);
}

static void test_signed_nonsense(void)
{
	static const uint8_t payloads[][7] = {
		{ 127, 1, 1, 2, 10, 'm', 0 },              /* no such kind */
		{ MX_RECORD_MARK, 99, 1, 2, 10, 'm', 0 },  /* too many records */
		{ MX_RECORD_MARK, 1, 1, 99, 10, 'm', 0 },  /* too long a column */
		{ MX_RECORD_MARK, 1, 1, 2, 10, 'm', 'm' }, /* a string without end */
	};
	g_autoptr(MxSchema) schema = current_schema();
	g_autoptr(MxReader) reader = mx_reader_new(schema);

	for (size_t i = 0; i < G_N_ELEMENTS(payloads); i++) {
		write_payload(payloads[i], sizeof(payloads[i]));
		g_assert_cmpuint(assert_reads(reader, "").damaged_bytes, >, 0);
	}
}

static void test_missing(void)
{
	g_autoptr(MxSchema) schema = current_schema();
	g_autoptr(MxReader) reader = mx_reader_new(schema);

	g_assert_cmpuint(assert_reads(reader, "").records, ==, 0);
}

static void test_write_failure(void)
{
	g_autoptr(GError) error = NULL;
	MxWriter *writer = mx_writer_new(scratch_directory(), NULL);

	scratch_write("file", "", 0);
	mx_writer_append(writer, "file/below", g_bytes_new("x", 1));
	mx_writer_append(writer, "later", g_bytes_new("x", 1));
	g_assert_false(mx_writer_finish(writer, &error));
	assert_error_says(error, "file/below");
	g_assert_false(g_file_test(scratch_path("later"), G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_test_add_func("/stream/fields-cover-records", test_fields_cover_records);
	g_test_add_func("/stream/round-trip", test_round_trip);
	g_test_add_func("/stream/list", test_list);
	g_test_add_func("/stream/cuts", test_cuts);
	g_test_add_func("/stream/bit-flips", test_bit_flips);
	g_test_add_func("/stream/later-writer", test_later_writer);
	g_test_add_func("/stream/earlier-writer", test_earlier_writer);
	g_test_add_func("/stream/signed-nonsense", test_signed_nonsense);
	g_test_add_func("/stream/missing", test_missing);
	g_test_add_func("/stream/write-failure", test_write_failure);
	return g_test_run();
}
