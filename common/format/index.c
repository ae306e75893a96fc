#include "common/format/index.h"

#include <fts.h>

#include "common/base/file.h"
#include "common/format/layout.h"
#include "common/format/manifest.h"
#include "common/format/stream.h"

typedef struct {
	GArray *segments; /* MxSegmentRecord */
	size_t chunks;
	bool has_odd_times;
} Listing;

static void add_chunk(const MxChunkHeader *header, G_GNUC_UNUSED uint64_t offset, void *context)
{
	Listing *self = context;
	guint count = self->segments->len;
	MxSegmentRecord *open =
		count ? &g_array_index(self->segments, MxSegmentRecord, count - 1) : NULL;

	if (!open || !mx_segment_has_room(open->size, open->records, MX_SEGMENT_RECORDS)) {
		g_array_append_vals(self->segments,
				    &(MxSegmentRecord){ .time = header->first_time }, 1);
		open = &g_array_index(self->segments, MxSegmentRecord, count);
	}
	int64_t last = MAX((int64_t)(open->time + open->duration), header->last_time);

	open->time = MIN(open->time, header->first_time);
	open->duration = (uint64_t)last - open->time;
	open->size += sizeof(*header) + header->packed_size;
	open->records += header->records;
	open->checksum = mx_segment_checksum(open->checksum, header);
	self->has_odd_times |= header->first_time > header->last_time;
	self->chunks++;
}

/* @name is relative to the directory of @writer. */
static void store(MxWriter *writer, MxReader *reader, const char *path, const char *name,
		  size_t chunks)
{
	g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(MxSegmentRecord));
	Listing listing = { .segments = segments };
	MxStreamHealth health;

	if (!mx_reader_list(reader, path, NULL, add_chunk, &listing, &health, NULL) ||
	    listing.chunks < chunks || listing.has_odd_times || !mx_stream_is_whole(&health))
		return;

	g_autofree char *own_name = g_strconcat(name, MX_SUFFIX_INDEX, NULL);
	MxStream *stream = mx_stream_new(writer, "", own_name);

	for (guint i = 0; i < segments->len; i++)
		mx_stream_append(stream, MX_RECORD_SEGMENT,
				 &g_array_index(segments, MxSegmentRecord, i));
	mx_stream_close(stream);
}

void mx_index_store(const char *directory, size_t chunks)
{
	g_autoptr(MxManifest) manifest = mx_manifest_read(directory, NULL);
	MxWriter *writer = manifest ? mx_writer_new_blocking(directory, NULL) : NULL;

	if (!writer)
		return;

	g_autoptr(MxReader) reader = mx_reader_new(manifest->schema);
	g_autofree char *top = g_build_filename(directory, MX_PATH_PROCESSES, NULL);
	FTS *tree = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	for (const FTSENT *entry; tree && (entry = fts_read(tree));)
		if (entry->fts_info == FTS_F &&
		    g_str_has_suffix(entry->fts_name, MX_SUFFIX_SAMPLES))
			store(writer, reader, entry->fts_path,
			      entry->fts_path + strlen(top) - strlen(MX_PATH_PROCESSES), chunks);
	if (tree)
		fts_close(tree);
	mx_writer_finish(writer, NULL);
}

typedef struct {
	GArray *segments;
	uint64_t most; /* segments */
	uint64_t size, records;
} Reading;

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    G_GNUC_UNUSED GError **error)
{
	Reading *self = context;
	const MxSegmentRecord *segments = records;

	if (kind != MX_RECORD_SEGMENT)
		return true;
	for (size_t i = 0; i < count; i++) {
		if (segments[i].size < sizeof(MxChunkHeader) ||
		    segments[i].size > 4 * MX_MAX_CHUNK_BYTES ||
		    segments[i].records > MX_MAX_CHUNK_BYTES)
			return false;
		self->size += segments[i].size;
		self->records += segments[i].records;
	}
	return g_array_append_vals(self->segments, records, count)->len <= self->most;
}

/* Another stream may have the same size, but not the same chunks. */
static bool starts_with(int fd, const MxSegmentRecord *segment)
{
	g_autoptr(GByteArray) buffer = g_byte_array_new();
	MxChunkFile file = { .fd = fd, .end = segment->size, .buffer = buffer };
	uint32_t checksum = 0;

	for (MxChunkHeader header; mx_chunk_file_next(&file, &header);)
		checksum = mx_segment_checksum(checksum, &header);
	return checksum == segment->checksum;
}

GArray *mx_index_read(MxReader *reader, const char *path, struct stat *status)
{
	g_autofree char *own_path = g_strconcat(path, MX_SUFFIX_INDEX, NULL);

	if (stat(own_path, status) < 0)
		return NULL;

	g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(MxSegmentRecord));
	/* True checksums can't be compressed. */
	Reading reading = { segments, .most = status->st_size };
	mx_autofd int fd = mx_open_regular(path, status, NULL);
	MxStreamHealth health;

	if (fd < 0 || !mx_reader_read(reader, own_path, receive, &reading, &health, NULL) ||
	    !mx_stream_is_whole(&health) || !segments->len ||
	    reading.size != (uint64_t)status->st_size || reading.records > MX_MAX_STREAM_RECORDS ||
	    !starts_with(fd, (const MxSegmentRecord *)segments->data))
		return NULL;
	return g_steal_pointer(&segments);
}
