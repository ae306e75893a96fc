#include "collect/walk/target/jitmap.h"

#include "common/base/intern.h"
#include "common/format/layout.h"

#define MAX_COPY_BYTES (4 << 20)
/* Larger blocks would be fresh memory each time, which costs more than copying the code. */
#define HELD_COPY_BYTES (128 << 10)
#define METHOD_OVERHEAD 48

struct MxJitMap {
	MxStream *stream;
	GHashTable *methods;
	size_t method_bytes;
	uint32_t forgotten_methods;
	MxInterner scopes;
	uint32_t code_count;
	MxWriter *writer;
	MxArchiveQuota *quota;
	char *archive; /* a path, or NULL */
	uint64_t archive_size;
	GByteArray *copies; /* the end of the archive, which is not written yet */
};

MxJitMap *mx_jitmap_new(MxStream *stream)
{
	MxJitMap *map = g_new0(MxJitMap, 1);

	map->stream = stream;
	map->methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	map->copies = g_byte_array_new();
	return map;
}

void mx_jitmap_free(MxJitMap *map)
{
	mx_jitmap_flush(map);
	g_byte_array_unref(map->copies);
	g_hash_table_unref(map->methods);
	mx_interner_forget(&map->scopes);
	g_free(map->archive);
	g_free(map);
}

uint32_t mx_jitmap_method(MxJitMap *map, MxMethodRecord method)
{
	g_autofree char *key =
		g_strjoin("\n", method.holder, method.name, method.signature, method.file, NULL);

	method.id = GPOINTER_TO_UINT(g_hash_table_lookup(map->methods, key));
	if (!method.id) {
		method.id = mx_jitmap_counts(map).methods + 1;
		map->method_bytes += strlen(key) + METHOD_OVERHEAD;
		g_hash_table_insert(map->methods, g_steal_pointer(&key),
				    GUINT_TO_POINTER(method.id));
		mx_stream_append(map->stream, MX_RECORD_METHOD, &method);
	}
	return method.id;
}

static MxPair scope_pair(uint32_t parent, uint32_t method, int32_t position, uint32_t line)
{
	return (MxPair){ (uint64_t)parent << 32 | method,
			 (uint64_t)line << 32 | (uint32_t)position };
}

uint32_t mx_jitmap_known_scope(const MxJitMap *map, uint32_t parent, uint32_t method,
			       int32_t position, uint32_t line)
{
	return mx_interner_find(&map->scopes, scope_pair(parent, method, position, line));
}

uint32_t mx_jitmap_scope(MxJitMap *map, uint32_t parent, uint32_t method, int32_t position,
			 uint32_t line)
{
	bool is_new;
	uint32_t id = mx_intern(&map->scopes, scope_pair(parent, method, position, line), &is_new);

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

void mx_jitmap_add_option(MxJitMap *map, const char *name, const char *value)
{
	mx_stream_append(map->stream, MX_RECORD_OPTION, &(MxOptionRecord){ name, value });
}

void mx_jitmap_archive_to(MxJitMap *map, MxWriter *writer, MxArchiveQuota *quota, unsigned process)
{
	map->quota = quota;
	map->writer = writer;
	map->archive = g_strdup_printf(MX_PATH_ARCHIVE "/" MX_PREFIX_CODE "%u", process);
}

void mx_jitmap_copy_code(MxJitMap *map, uint32_t code, MxMemory *memory, uint64_t start,
			 size_t size)
{
	guint held = map->copies->len;

	if (!map->archive || size > MAX_COPY_BYTES)
		return;
	g_byte_array_set_size(map->copies, held + size);
	if (!mx_memory_read(memory, start, map->copies->data + held, size) ||
	    !mx_archive_quota_take(map->quota, (int64_t)map->archive_size, (int64_t)size)) {
		g_byte_array_set_size(map->copies, held);
		return;
	}
	mx_stream_append(map->stream, MX_RECORD_CODE_COPY,
			 &(MxCodeCopyRecord){ code, map->archive_size });
	map->archive_size += size;
	if (map->copies->len >= HELD_COPY_BYTES)
		mx_jitmap_flush(map);
}

void mx_jitmap_flush(MxJitMap *map)
{
	if (!map->copies->len)
		return;
	mx_writer_append(map->writer, map->archive, g_byte_array_free_to_bytes(map->copies));
	map->copies = g_byte_array_new();
}

MxJitMapCounts mx_jitmap_counts(const MxJitMap *map)
{
	return (MxJitMapCounts){ map->forgotten_methods + g_hash_table_size(map->methods),
				 map->scopes.forgotten + map->scopes.count, map->code_count };
}

size_t mx_jitmap_bytes(const MxJitMap *map)
{
	return map->method_bytes + mx_interner_bytes(&map->scopes);
}

void mx_jitmap_forget(MxJitMap *map)
{
	map->forgotten_methods = mx_jitmap_counts(map).methods;
	map->method_bytes = 0;
	g_hash_table_remove_all(map->methods);
	mx_interner_forget(&map->scopes);
}

bool mx_jitmap_knows_method(const MxJitMap *map, uint32_t id)
{
	return id > map->forgotten_methods;
}

bool mx_jitmap_knows_scope(const MxJitMap *map, uint32_t id)
{
	return !id || id > map->scopes.forgotten;
}
