#include "collect/limit/rewriter.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/error.h"

#define DRAFT "trimming"

struct MxRewriter {
	char *directory;
	MxSchema *schema;
	MxReader *reader;
	MxWriter *writer;
	GError *failure;

	MxRewriterFunc take;
	void *context;
	MxStream *draft;
	GHashTable *states; /* by key and kind: a copy of the last early record */
	GStringChunk *texts;
};

MxRewriter *mx_rewriter_new(const char *directory)
{
	MxRewriter *rewriter = g_new0(MxRewriter, 1);
	json_auto_t *records = mx_schema_to_json();

	rewriter->directory = g_strdup(directory);
	rewriter->schema = mx_schema_from_json(records, NULL);
	rewriter->reader = mx_reader_new(rewriter->schema);
	rewriter->writer = mx_writer_new_blocking(directory, &rewriter->failure);
	rewriter->states = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	rewriter->texts = g_string_chunk_new(1024);
	return rewriter;
}

bool mx_rewriter_has_failed(const MxRewriter *rewriter)
{
	return rewriter->failure || mx_writer_failure(rewriter->writer);
}

bool mx_rewriter_finish(MxRewriter *rewriter, GError **error)
{
	bool done = !mx_rewriter_has_failed(rewriter);

	if (rewriter->writer)
		mx_writer_finish(rewriter->writer, rewriter->failure ? NULL : error);
	if (rewriter->failure)
		g_propagate_error(error, rewriter->failure);
	g_string_chunk_free(rewriter->texts);
	g_hash_table_unref(rewriter->states);
	mx_reader_free(rewriter->reader);
	mx_schema_free(rewriter->schema);
	g_free(rewriter->directory);
	g_free(rewriter);
	return done;
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    G_GNUC_UNUSED GError **error)
{
	MxRewriter *rewriter = context;

	for (size_t i = 0; i < count; i++)
		rewriter->take(rewriter, kind,
			       (const char *)records + i * mx_record_types[kind].size,
			       rewriter->context);
	return true;
}

void mx_rewriter_read(MxRewriter *rewriter, const char *path, MxRewriterFunc visit, void *context)
{
	g_autofree char *whole = g_build_filename(rewriter->directory, path, NULL);
	MxStreamHealth health;

	rewriter->take = visit;
	rewriter->context = context;
	if (!mx_rewriter_has_failed(rewriter))
		mx_reader_read(rewriter->reader, whole, receive, rewriter, &health,
			       &rewriter->failure);
}

void mx_rewriter_keep(MxRewriter *rewriter, MxRecordKind kind, const void *record)
{
	mx_stream_append(rewriter->draft, kind, record);
}

static gboolean keep_copy(void *key, void *record, void *rewriter)
{
	mx_rewriter_keep(rewriter, (uint32_t)GPOINTER_TO_SIZE(key), record);
	return TRUE;
}

void mx_rewriter_keep_state(MxRewriter *rewriter, MxRecordKind kind, const void *record,
			    uint32_t key, int64_t time)
{
	const MxRecordType *type = &mx_record_types[kind];
	void *both = GSIZE_TO_POINTER((uint64_t)key << 32 | kind);

	if (*(const int64_t *)record >= time) {
		void *early = g_hash_table_lookup(rewriter->states, both);

		if (early && keep_copy(both, early, rewriter))
			g_hash_table_remove(rewriter->states, both);
		mx_rewriter_keep(rewriter, kind, record);
		return;
	}
	char *copy = g_memdup2(record, type->size);

	/* The others would be untrue at another time. */
	if (kind == MX_RECORD_SWITCH || kind == MX_RECORD_STATE)
		*(int64_t *)copy = time;
	for (const MxField *field = type->fields; field->name; field++) {
		const char **text = (const char **)(copy + field->offset);

		if (field->type == MX_FIELD_STRING)
			*text = g_string_chunk_insert_const(rewriter->texts, *text);
	}
	g_hash_table_insert(rewriter->states, both, copy);
}

void mx_rewriter_filter(MxRewriter *rewriter, const char *path, MxRewriterFunc filter,
			void *context)
{
	g_autofree char *whole = g_build_filename(rewriter->directory, path, NULL);
	g_autofree char *draft = g_build_filename(rewriter->directory, DRAFT, NULL);

	if (mx_rewriter_has_failed(rewriter))
		return;
	rewriter->draft = mx_stream_new(rewriter->writer, "", DRAFT);
	mx_rewriter_read(rewriter, path, filter, context);
	g_hash_table_foreach_remove(rewriter->states, keep_copy, rewriter);
	g_string_chunk_clear(rewriter->texts);
	mx_stream_close(g_steal_pointer(&rewriter->draft));
	if (mx_rewriter_has_failed(rewriter))
		unlink(draft);
	else if (rename(draft, whole) < 0 && (errno != ENOENT || unlink(whole) < 0) &&
		 errno != ENOENT)
		mx_fail_errno(&rewriter->failure, "cannot replace %s", whole);
}
