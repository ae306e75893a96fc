#include "collect/walk/jitmap.h"

#include "collect/walk/intern.h"
#include "common/format/layout.h"

#define MAX_COPY_BYTES (4 << 20)

struct MxJitMap {
	MxStream *stream;
	GHashTable *methods;
	MxInterner *scopes;
	uint32_t code_count;
	MxWriter *writer;
	char *archive; /* a path, or NULL */
	uint64_t archive_size;
};

MxJitMap *mx_jitmap_new(MxStream *stream)
{
	MxJitMap *map = g_new0(MxJitMap, 1);

	map->stream = stream;
	map->methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	map->scopes = mx_interner_new();
	return map;
}

void mx_jitmap_free(MxJitMap *map)
{
	g_hash_table_unref(map->methods);
	mx_interner_free(map->scopes);
	g_free(map->archive);
	g_free(map);
}

uint32_t mx_jitmap_method(MxJitMap *map, MxMethodRecord method)
{
	g_autofree char *key =
		g_strjoin("\n", method.holder, method.name, method.signature, method.file, NULL);

	method.id = GPOINTER_TO_UINT(g_hash_table_lookup(map->methods, key));
	if (!method.id) {
		method.id = g_hash_table_size(map->methods) + 1;
		g_hash_table_insert(map->methods, g_steal_pointer(&key),
				    GUINT_TO_POINTER(method.id));
		mx_stream_append(map->stream, MX_RECORD_METHOD, &method);
	}
	return method.id;
}

uint32_t mx_jitmap_scope(MxJitMap *map, uint32_t parent, uint32_t method, int32_t position,
			 uint32_t line)
{
	bool is_new;
	uint32_t id = mx_intern(map->scopes, (uint64_t)parent << 32 | method,
				(uint64_t)line << 32 | (uint32_t)position, &is_new);

	if (is_new)
		mx_stream_append(map->stream, MX_RECORD_SCOPE,
				 &(MxScopeRecord){ id, id - parent, method, position, line });
	return id;
}

uint32_t mx_jitmap_add_code(MxJitMap *map, MxCodeRecord code)
{
	code.id = ++map->code_count;
	mx_stream_append(map->stream, MX_RECORD_CODE, &code);
	return code.id;
}

void mx_jitmap_end_code(MxJitMap *map, uint32_t code, int64_t time)
{
	mx_stream_append(map->stream, MX_RECORD_CODE_END, &(MxCodeEndRecord){ time, code });
}

void mx_jitmap_invalidate(MxJitMap *map, const MxInvalidationRecord *invalidation)
{
	mx_stream_append(map->stream, MX_RECORD_INVALIDATION, invalidation);
}

void mx_jitmap_archive_to(MxJitMap *map, MxWriter *writer, unsigned process)
{
	map->writer = writer;
	map->archive = g_strdup_printf(MX_PATH_ARCHIVE "/" MX_PREFIX_CODE "%u", process);
}

void mx_jitmap_copy_code(MxJitMap *map, uint32_t code, MxMemory *memory, uint64_t start,
			 size_t size)
{
	g_autofree void *bytes = map->archive && size <= MAX_COPY_BYTES ? g_malloc(size) : NULL;

	if (!bytes || !mx_memory_read(memory, start, bytes, size))
		return;
	mx_writer_append(map->writer, map->archive,
			 g_bytes_new_take(g_steal_pointer(&bytes), size));
	mx_stream_append(map->stream, MX_RECORD_CODE_COPY,
			 &(MxCodeCopyRecord){ code, map->archive_size });
	map->archive_size += size;
}
