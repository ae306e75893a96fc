/* The input is a stream's file, or the payload of a chunk that gets a sound header. */
#include "common/base/file.h"
#include "common/format/reader.h"
#include "testsuite/fuzz/damage.h"

#define FILE_NAME "stream"

typedef struct {
	MxSchema *schema;
	MxReader *reader;
} State;

static void *start(G_GNUC_UNUSED const char *material)
{
	json_auto_t *records = mx_schema_to_json();
	State *state = g_new(State, 1);

	state->schema = mx_schema_from_json(records, NULL);
	state->reader = mx_reader_new(state->schema);
	return state;
}

static bool count_text(MxRecordKind kind, const void *records, size_t count, void *context,
		       G_GNUC_UNUSED GError **error)
{
	const MxRecordType *type = &mx_record_types[kind];
	size_t *bytes = context;

	for (const MxField *field = type->fields; field->name; field++)
		for (size_t i = 0; field->type == MX_FIELD_STRING && i < count; i++)
			*bytes += strlen(*(char *const *)((const char *)records + i * type->size +
							  field->offset));
	return true;
}

static void run(void *context, MxCursor input)
{
	const State *state = context;
	size_t size = mx_cursor_left(&input), text = 0;
	bool is_file = size && *input.at == (uint8_t)*MX_CHUNK_MAGIC;
	g_autoptr(GBytes) file =
		is_file ? g_bytes_new(input.at, size)
			: mx_damage_sign((MxChunkHeader){ .records = UINT16_MAX }, input);
	MxStreamHealth health;

	g_assert_true(mx_write_file(FILE_NAME, file, NULL));
	g_assert_true(mx_reader_read(state->reader, FILE_NAME, count_text, &text, &health, NULL));
	g_assert_cmpuint(health.damaged_bytes + health.repeated_bytes + health.torn_bytes, <=,
			 g_bytes_get_size(file));
	g_assert_true(is_file || text <= size);
	g_assert_true(!size || health.records || health.damaged_bytes || health.torn_bytes);
	remove(FILE_NAME);
}

const MxFuzzTarget mx_fuzz_stream = { "stream", start, run };
