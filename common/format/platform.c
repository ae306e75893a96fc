#include "common/format/platform.h"

#include <zstd.h>

#include "common/base/error.h"
#include "common/base/file.h"
#include "common/format/chunk.h"
#include "common/format/document.h"
#include "common/format/layout.h"

typedef struct {
	MxChunkHeader header;
	const void *packed;
} Chunk;

typedef struct {
	MxPlatform public;
	GPtrArray *files;    /* GBytes */
	GArray *chunks;      /* of rows, in order of time */
	GArray *series;      /* MxSeries */
	GStringChunk *texts; /* theirs */
	GHashTable *keys;    /* an index plus 1, by "NAME\nINSTANCE" */
	unsigned *indexes;   /* the same, by the number in the files */
	int64_t shift;
} Platform;

typedef struct {
	MxPlatformBlock public;
	const Platform *platform;
	ZSTD_DCtx *decompressor;
	GByteArray *payload;
	int64_t starts[MX_MAX_PLATFORM_ROWS], ends[MX_MAX_PLATFORM_ROWS];
	unsigned *present;
	MxCursor *columns; /* by index */
} RowBlock;

static RowBlock *block_new(const Platform *platform)
{
	RowBlock *block = g_new0(RowBlock, 1);

	block->platform = platform;
	block->decompressor = ZSTD_createDCtx();
	block->payload = g_byte_array_new();
	block->public.present = block->present = g_new(unsigned, platform->series->len);
	block->columns = g_new0(MxCursor, platform->series->len);
	block->public.starts = block->starts;
	block->public.ends = block->ends;
	return block;
}

static void block_free(RowBlock *block)
{
	ZSTD_freeDCtx(block->decompressor);
	g_byte_array_unref(block->payload);
	g_free(block->present);
	g_free(block->columns);
	g_free(block);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowBlock, block_free)

static size_t stored_size(const Chunk *chunk)
{
	return sizeof(chunk->header) + chunk->header.packed_size;
}

static bool unpack(RowBlock *block, const Chunk *chunk, MxCursor *payload)
{
	const MxChunkHeader *header = &chunk->header;

	if (!header->size || header->size > MX_MAX_CHUNK_BYTES ||
	    !mx_chunk_payload_is_intact(header, chunk->packed))
		return false;
	g_byte_array_set_size(block->payload, header->size);
	*payload = mx_cursor(block->payload->data, header->size);
	return ZSTD_decompressDCtx(block->decompressor, block->payload->data, header->size,
				   chunk->packed, header->packed_size) == header->size;
}

/* Returns the whole chunks of a file, of which a missing one has none. */
static GArray *list_chunks(Platform *platform, const char *directory, const char *name,
			   GError **error)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_PLATFORM, name, NULL);
	g_autoptr(GError) problem = NULL;
	GBytes *bytes = mx_map_regular(path, &problem);

	if (!bytes && !g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
		g_propagate_error(error, g_steal_pointer(&problem));
		return NULL;
	}
	bytes = bytes ?: g_bytes_new(NULL, 0);
	g_ptr_array_add(platform->files, bytes);

	GArray *chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
	MxCursor file = mx_cursor(g_bytes_get_data(bytes, NULL) ?: "", g_bytes_get_size(bytes));
	MxCursor packed;
	Chunk chunk;

	while (mx_cursor_left(&file) >= sizeof(chunk.header)) {
		if (!mx_chunk_read_header(&file, &chunk.header)) {
			file.at++;
			platform->public.damaged_bytes++;
			continue;
		}
		if (!mx_cursor_take(&file, chunk.header.packed_size, &packed))
			break;
		chunk.packed = packed.at;
		g_array_append_val(chunks, chunk);
	}
	return chunks;
}

static bool take_name(MxCursor *payload, const char **name)
{
	return mx_cursor_string(payload, name) && strlen(*name) <= MX_MAX_SERIES_NAME_BYTES;
}

static MxQuantity find_quantity(const MxQuantityType *type)
{
	int i = 0;

	while (i < MX_QUANTITIES && (mx_quantities[i].kind != type->kind ||
				     !g_str_equal(mx_quantities[i].name, type->name) ||
				     !g_str_equal(mx_quantities[i].unit, type->unit)))
		i++;
	return i;
}

static bool define_series(Platform *platform, MxCursor *payload)
{
	MxSeries series;
	MxQuantityType *type = &series.type;
	uint64_t number, kind;

	if (!mx_cursor_varint(payload, &number) || number >= MX_MAX_SERIES ||
	    !take_name(payload, &type->name) || !take_name(payload, &series.instance) ||
	    !take_name(payload, &type->unit) || !mx_cursor_varint(payload, &kind) ||
	    !mx_cursor_varint(payload, &type->multiplier) ||
	    !mx_cursor_varint(payload, &type->divisor) || !type->divisor)
		return false;
	if (platform->indexes[number] || kind > MX_SERIES_GAUGE)
		return true;

	g_autofree char *key = g_strconcat(type->name, "\n", series.instance, NULL);

	if (g_hash_table_contains(platform->keys, key))
		return false;
	type->kind = kind;
	type->name = g_string_chunk_insert_const(platform->texts, type->name);
	type->unit = g_string_chunk_insert_const(platform->texts, type->unit);
	series.instance = g_string_chunk_insert_const(platform->texts, series.instance);
	series.quantity = find_quantity(type);
	g_array_append_val(platform->series, series);
	platform->indexes[number] = platform->series->len;
	g_hash_table_insert(platform->keys, g_steal_pointer(&key), &platform->indexes[number]);
	return true;
}

static void read_names(Platform *platform, const GArray *chunks)
{
	g_autoptr(RowBlock) block = block_new(platform);

	for (guint i = 0; i < chunks->len; i++) {
		const Chunk *chunk = &g_array_index(chunks, Chunk, i);
		MxCursor payload;
		bool intact = unpack(block, chunk, &payload);

		while (intact && mx_cursor_left(&payload))
			intact = define_series(platform, &payload);
		if (!intact)
			platform->public.damaged_bytes += stored_size(chunk);
	}
	platform->public.series = (MxSeries *)platform->series->data;
	platform->public.series_count = platform->series->len;
}

/* A tail may repeat the rows of the last chunk. */
static void add_rows(Platform *platform, const GArray *chunks, bool is_tail)
{
	MxPlatform *shown = &platform->public;

	for (guint i = 0; i < chunks->len; i++) {
		const Chunk *chunk = &g_array_index(chunks, Chunk, i);
		const MxChunkHeader *header = &chunk->header;

		if (header->first_time < shown->last_time ||
		    header->last_time <= header->first_time ||
		    header->last_time >= MX_MAX_PLATFORM_VALUE || !header->records ||
		    header->records > MX_MAX_PLATFORM_ROWS) {
			shown->damaged_bytes += is_tail ? 0 : stored_size(chunk);
			continue;
		}
		if (!shown->rows)
			shown->first_time = header->first_time;
		shown->last_time = header->last_time;
		shown->rows += header->records;
		g_array_append_val(platform->chunks, *chunk);
	}
}

static void read_configuration(MxPlatform *platform, const char *directory)
{
	g_autofree char *path =
		g_build_filename(directory, MX_PATH_PLATFORM, MX_PATH_CONFIGURATION, NULL);
	json_auto_t *document = mx_document_load(path, NULL);
	struct stat status;

	platform->configuration = json_is_object(document) ? json_incref(document) : json_object();
	if (!json_is_object(document) && stat(path, &status) == 0)
		platform->damaged_bytes += status.st_size;
}

bool mx_has_platform(const char *directory)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_PLATFORM, NULL);

	return g_file_test(path, G_FILE_TEST_IS_DIR);
}

MxPlatform *mx_platform_open(const char *directory, GError **error)
{
	if (!mx_has_platform(directory)) {
		mx_fail(error, MX_ERROR_USAGE, "%s has no platform recording", directory);
		return NULL;
	}
	Platform *platform = g_new0(Platform, 1);
	g_autoptr(MxPlatform) public = &platform->public;

	platform->files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	platform->chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
	platform->series = g_array_new(FALSE, FALSE, sizeof(MxSeries));
	platform->texts = g_string_chunk_new(4096);
	platform->keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	platform->indexes = g_new0(unsigned, MX_MAX_SERIES);

	/* Against the order of writing, so that a recorder at work leaves no hole. */
	g_autoptr(GArray) tail = list_chunks(platform, directory, MX_PATH_SERIES_TAIL, error);
	g_autoptr(GArray) rows =
		tail ? list_chunks(platform, directory, MX_PATH_SERIES, error) : NULL;
	g_autoptr(GArray) names =
		rows ? list_chunks(platform, directory, MX_PATH_SERIES_NAMES, error) : NULL;

	if (!names)
		return NULL;
	read_names(platform, names);
	add_rows(platform, rows, false);
	add_rows(platform, tail, true);
	read_configuration(public, directory);
	return g_steal_pointer(&public);
}

void mx_platform_shift(MxPlatform *platform, int64_t shift)
{
	if (!platform->rows)
		return;
	((Platform *)platform)->shift += shift;
	platform->first_time += shift;
	platform->last_time += shift;
}

int mx_platform_find(const MxPlatform *platform, MxQuantity quantity, const char *instance)
{
	g_autofree char *key = g_strconcat(mx_quantities[quantity].name, "\n", instance, NULL);
	const unsigned *found = g_hash_table_lookup(((const Platform *)platform)->keys, key);

	return found && platform->series[*found - 1].quantity == quantity ? (int)*found - 1 : -1;
}

static bool read_times(RowBlock *block, const MxChunkHeader *header, MxCursor *payload)
{
	int64_t shift = block->platform->shift;
	uint64_t time = 0, pause, length;

	block->public.rows = header->records;
	for (size_t i = 0; i < header->records; i++) {
		if (!mx_cursor_varint(payload, &pause) || !mx_cursor_varint(payload, &length) ||
		    !length || (time | pause | length) >= MX_MAX_PLATFORM_VALUE)
			return false;
		block->starts[i] = (int64_t)(time += pause) + shift;
		block->ends[i] = (int64_t)(time += length) + shift;
	}
	return block->starts[0] - shift == header->first_time && (int64_t)time == header->last_time;
}

static bool find_columns(RowBlock *block, MxCursor *payload)
{
	MxPlatformBlock *shown = &block->public;
	uint64_t count, number, size;

	while (shown->present_count)
		block->columns[block->present[--shown->present_count]] = (MxCursor){ 0 };
	if (!mx_cursor_varint(payload, &count) || count > MX_MAX_SERIES)
		return false;

	MxCursor list = *payload, column;

	for (uint64_t i = 0; i < 2 * count; i++)
		if (!mx_cursor_varint(payload, &size))
			return false;
	for (uint64_t i = 0; i < count; i++) {
		if (!mx_cursor_varint(&list, &number) || number >= MX_MAX_SERIES ||
		    !mx_cursor_varint(&list, &size) || !mx_cursor_take(payload, size, &column))
			return false;

		unsigned found = block->platform->indexes[number];

		if (found && !block->columns[found - 1].at) {
			block->columns[found - 1] = column;
			block->present[shown->present_count++] = found - 1;
		}
	}
	return true;
}

uint64_t mx_platform_read(const MxPlatform *platform, int64_t first, int64_t last,
			  MxPlatformFunc receive, void *context)
{
	g_autoptr(RowBlock) block = block_new((const Platform *)platform);
	const GArray *chunks = block->platform->chunks;
	int64_t shift = block->platform->shift;
	uint64_t damaged_bytes = 0;

	for (guint i = 0; i < chunks->len; i++) {
		const Chunk *chunk = &g_array_index(chunks, Chunk, i);
		MxCursor payload;

		if (chunk->header.last_time + shift < first ||
		    chunk->header.first_time + shift > last)
			continue;
		if (!unpack(block, chunk, &payload) ||
		    !read_times(block, &chunk->header, &payload) || !find_columns(block, &payload))
			damaged_bytes += stored_size(chunk);
		else if (!receive(&block->public, context))
			break;
	}
	return damaged_bytes;
}

bool mx_platform_values(const MxPlatformBlock *block, int index, double *values)
{
	const RowBlock *own = (const RowBlock *)block;

	if (index < 0 || !own->columns[index].at) {
		mx_column_decode(mx_cursor("", 0), 1, 1, values, block->rows);
		return false;
	}
	const MxQuantityType *type = &own->platform->public.series[index].type;

	mx_column_decode(own->columns[index], (double)type->multiplier, (double)type->divisor,
			 values, block->rows);
	return true;
}

void mx_platform_free(MxPlatform *platform)
{
	Platform *own = (Platform *)platform;

	if (!own)
		return;
	json_decref(platform->configuration);
	g_ptr_array_unref(own->files);
	g_array_unref(own->chunks);
	g_array_unref(own->series);
	g_string_chunk_free(own->texts);
	g_hash_table_unref(own->keys);
	g_free(own->indexes);
	g_free(own);
}
