#include "collect/limit/stream_filter.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/error.h"

#define DRAFT "trimming"

struct MxSieve {
	char *directory;
	MxSchema *schema;
	MxReader *reader;
	MxWriter *writer;
	GError *failure;

	MxSieveFunc take;
	void *context;
	MxStream *draft;
	GHashTable *states; /* by key and kind: a copy of the last early record */
	GStringChunk *texts;
};

MxSieve *mx_sieve_new(const char *directory)
{
	MxSieve *sieve = g_new0(MxSieve, 1);
	json_auto_t *records = mx_schema_to_json();

	sieve->directory = g_strdup(directory);
	sieve->schema = mx_schema_from_json(records, NULL);
	sieve->reader = mx_reader_new(sieve->schema);
	sieve->writer = mx_writer_new_blocking(directory, &sieve->failure);
	sieve->states = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	sieve->texts = g_string_chunk_new(1024);
	return sieve;
}

bool mx_sieve_has_failed(const MxSieve *sieve)
{
	return sieve->failure || mx_writer_failure(sieve->writer);
}

bool mx_sieve_finish(MxSieve *sieve, GError **error)
{
	bool done = !mx_sieve_has_failed(sieve);

	if (sieve->writer)
		mx_writer_finish(sieve->writer, sieve->failure ? NULL : error);
	if (sieve->failure)
		g_propagate_error(error, sieve->failure);
	g_string_chunk_free(sieve->texts);
	g_hash_table_unref(sieve->states);
	mx_reader_free(sieve->reader);
	mx_schema_free(sieve->schema);
	g_free(sieve->directory);
	g_free(sieve);
	return done;
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    G_GNUC_UNUSED GError **error)
{
	MxSieve *sieve = context;

	for (size_t i = 0; i < count; i++)
		sieve->take(sieve, kind, (const char *)records + i * mx_record_types[kind].size,
			    sieve->context);
	return true;
}

void mx_sieve_read(MxSieve *sieve, const char *path, MxSieveFunc visit, void *context)
{
	g_autofree char *whole = g_build_filename(sieve->directory, path, NULL);
	MxStreamHealth health;

	sieve->take = visit;
	sieve->context = context;
	if (!mx_sieve_has_failed(sieve))
		mx_reader_read(sieve->reader, whole, receive, sieve, &health, &sieve->failure);
}

void mx_sieve_keep(MxSieve *sieve, MxRecordKind kind, const void *record)
{
	mx_stream_append(sieve->draft, kind, record);
}

static gboolean keep_copy(void *key, void *record, void *sieve)
{
	mx_sieve_keep(sieve, (uint32_t)GPOINTER_TO_SIZE(key), record);
	return TRUE;
}

void mx_sieve_keep_state(MxSieve *sieve, MxRecordKind kind, const void *record, uint32_t key,
			 int64_t time)
{
	const MxRecordType *type = &mx_record_types[kind];
	void *both = GSIZE_TO_POINTER((uint64_t)key << 32 | kind);

	if (*(const int64_t *)record >= time) {
		void *early = g_hash_table_lookup(sieve->states, both);

		if (early && keep_copy(both, early, sieve))
			g_hash_table_remove(sieve->states, both);
		mx_sieve_keep(sieve, kind, record);
		return;
	}
	char *copy = g_memdup2(record, type->size);

	/* The others would be untrue at another time. */
	if (kind == MX_RECORD_SWITCH || kind == MX_RECORD_STATE)
		*(int64_t *)copy = time;
	for (const MxField *field = type->fields; field->name; field++) {
		const char **text = (const char **)(copy + field->offset);

		if (field->type == MX_FIELD_STRING)
			*text = g_string_chunk_insert_const(sieve->texts, *text);
	}
	g_hash_table_insert(sieve->states, both, copy);
}

void mx_sieve_filter(MxSieve *sieve, const char *path, MxSieveFunc filter, void *context)
{
	g_autofree char *whole = g_build_filename(sieve->directory, path, NULL);
	g_autofree char *draft = g_build_filename(sieve->directory, DRAFT, NULL);

	if (mx_sieve_has_failed(sieve))
		return;
	sieve->draft = mx_stream_new(sieve->writer, "", DRAFT);
	mx_sieve_read(sieve, path, filter, context);
	g_hash_table_foreach_remove(sieve->states, keep_copy, sieve);
	g_string_chunk_clear(sieve->texts);
	mx_stream_close(g_steal_pointer(&sieve->draft));
	if (mx_sieve_has_failed(sieve))
		unlink(draft);
	else if (rename(draft, whole) < 0 && (errno != ENOENT || unlink(whole) < 0) &&
		 errno != ENOENT)
		mx_fail_errno(&sieve->failure, "cannot replace %s", whole);
}
