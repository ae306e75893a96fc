/* The input changes the records in the streams of an experiment, and chooses reports on it. */
#include "common/format/manifest.h"
#include "common/format/reader.h"
#include "common/format/stream.h"
#include "testsuite/fuzz/damage.h"
#include "testsuite/fuzz/session.h"

typedef struct {
	guint file;
	MxRecordKind kind;
	unsigned copies;
	union {
		uint64_t number;
		const char *text;
	} fields[MX_MAX_FIELDS];
} Record;

typedef struct {
	MxCodeChoice subject;
	GPtrArray *files, *contents;
	GArray *records;
	GPtrArray *kinds; /* for each that is there, a GArray of indexes of @records */
} State;

static bool keep(MxRecordKind kind, const void *records, size_t count, void *context,
		 G_GNUC_UNUSED GError **error)
{
	const MxRecordType *type = &mx_record_types[kind];
	State *state = context;

	for (size_t i = 0; i < count; i++) {
		Record record = { .file = state->contents->len, .kind = kind, .copies = 1 };

		memcpy(record.fields, (const char *)records + i * type->size, type->size);
		for (const MxField *field = type->fields; field->name; field++) {
			const char **text = &record.fields[field->offset / sizeof(uint64_t)].text;

			if (field->type == MX_FIELD_STRING)
				*text = g_intern_string(*text);
		}
		g_array_append_val(state->records, record);
	}
	return true;
}

static void index_kinds(State *state)
{
	state->kinds = g_ptr_array_new();
	for (MxRecordKind kind = 0; kind < MX_RECORD_KINDS; kind++) {
		g_autoptr(GArray) indexes = g_array_new(FALSE, FALSE, sizeof(guint));

		for (guint i = 0; i < state->records->len; i++)
			if (g_array_index(state->records, Record, i).kind == kind)
				g_array_append_val(indexes, i);
		if (indexes->len)
			g_ptr_array_add(state->kinds, g_array_ref(indexes));
	}
}

static void *start(const char *material)
{
	State *state = g_new(State, 1);

	mx_code_choice_init(&state->subject, material);

	g_autoptr(MxManifest) manifest = mx_manifest_read(state->subject.path, NULL);
	g_autoptr(MxReader) reader = mx_reader_new(manifest->schema);
	MxStreamHealth health;

	state->files = mx_code_choice_files(&state->subject, MX_CHUNK_MAGIC);
	state->contents = g_ptr_array_new();
	state->records = g_array_new(FALSE, FALSE, sizeof(Record));
	for (guint i = 0; i < state->files->len; i++) {
		const char *file = state->files->pdata[i];
		g_autofree char *path = g_build_filename(state->subject.path, file, NULL);

		g_assert_true(mx_reader_read(reader, path, keep, state, &health, NULL));
		g_ptr_array_add(state->contents, mx_code_choice_read(&state->subject, file));
	}
	index_kinds(state);
	return state;
}

static const Record *change(const State *state, Record *records, const MxDamage *damage,
			    GPtrArray *texts)
{
	const GArray *indexes = state->kinds->pdata[damage->group % state->kinds->len];
	Record *record = &records[g_array_index(indexes, guint, damage->item % indexes->len)];
	const Record *peer = &records[g_array_index(indexes, guint, damage->value % indexes->len)];
	const MxRecordType *type = &mx_record_types[record->kind];
	const MxField *field = &type->fields[damage->place % (type->size / sizeof(uint64_t))];
	size_t at = field->offset / sizeof(uint64_t);

	if (damage->form % 16 == 15) {
		record->copies = damage->value % 2 * 2;
	} else if (field->type == MX_FIELD_STRING) {
		char *text = mx_damage_text(damage, record->fields[at].text, peer->fields[at].text);

		g_ptr_array_add(texts, text);
		record->fields[at].text = text;
	} else {
		record->fields[at].number = mx_damage_number(damage, record->fields[at].number,
							     peer->fields[at].number);
	}
	return record;
}

static void rewrite(const State *state, const Record *records, const bool *changed)
{
	MxWriter *writer = mx_writer_new(state->subject.path, NULL);
	g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);

	for (guint file = 0; file < state->files->len; file++) {
		if (!changed[file])
			continue;

		MxStream *stream = mx_stream_new(writer, "", state->files->pdata[file]);

		mx_code_choice_write(&state->subject, state->files->pdata[file], nothing);
		for (const Record *each = records; each < records + state->records->len; each++)
			for (unsigned i = 0; each->file == file && i < each->copies; i++)
				mx_stream_append(stream, each->kind, each->fields);
		mx_stream_close(stream);
	}
	g_assert_true(mx_writer_finish(writer, NULL));
}

static void run(void *context, MxCursor input)
{
	const State *state = context;
	g_autoptr(GArray) records = g_array_copy(state->records);
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
	g_autofree bool *changed = g_new0(bool, state->files->len);
	MxCursor choices;
	MxDamage damage;

	if (!mx_cursor_take(&input, MX_SESSION_CHOICES, &choices))
		return;
	while (mx_damage_next(&input, &damage))
		changed[change(state, (Record *)records->data, &damage, texts)->file] = true;
	rewrite(state, (Record *)records->data, changed);
	mx_code_choice_report(&state->subject, choices);
	for (guint i = 0; i < state->files->len; i++)
		if (changed[i])
			mx_code_choice_write(&state->subject, state->files->pdata[i],
					     state->contents->pdata[i]);
}

const MxFuzzTarget mx_fuzz_records = { "records", start, run };
