#include "display/load/index.h"

/* Segments grow with the experiment, so that the index stays small and so do a slice's edges. */
#define WANTED_SEGMENTS (1 << 17)

typedef struct {
	MxSampleStream *stream;
	const MxSchema *schema;
	int64_t cut;
	uint32_t wanted_records; /* in a segment */
	MxSegment *open;         /* the last one, or NULL */
} Indexing;

void mx_sample_stream_add(MxLoader *loader, MxThread *thread, const MxProcessIds *ids, char *file,
			  bool declared)
{
	MxSampleStream stream = { loader,
				  thread,
				  ids,
				  file,
				  declared,
				  .segments = g_array_new(FALSE, TRUE, sizeof(MxSegment)),
				  .copy = g_byte_array_new() };

	thread->stream = g_memdup2(&stream, sizeof(stream));
	g_ptr_array_add(loader->streams, thread->stream);
}

void mx_sample_stream_free(MxSampleStream *stream)
{
	for (guint i = 0; i < stream->segments->len; i++)
		g_clear_pointer(&g_array_index(stream->segments, MxSegment, i).switches,
				g_array_unref);
	g_array_unref(stream->segments);
	g_byte_array_unref(stream->copy);
	g_clear_pointer(&stream->switches, g_array_unref);
	g_clear_error(&stream->problem);
	g_free(stream->file);
	g_free(stream);
}

static MxSegment *segment_at(Indexing *self, uint64_t offset)
{
	const MxSegment *open = self->open;
	GArray *segments = self->stream->segments;

	if (open && open->offset + open->size == offset &&
	    mx_segment_has_room(open->size, open->records, self->wanted_records))
		return self->open;
	g_array_append_vals(segments, &(MxSegment){ .first = INT64_MAX, .offset = offset }, 1);
	return self->open = &g_array_index(segments, MxSegment, segments->len - 1);
}

static void add_chunk(const MxChunkHeader *header, uint64_t offset, void *context)
{
	Indexing *self = context;
	MxSampleStream *stream = self->stream;
	int64_t first = mx_schema_shift(self->schema, header->first_time);
	int64_t last = mx_schema_shift(self->schema, header->last_time);

	if (first <= last && mx_is_possible_time(first) && mx_is_possible_time(last)) {
		stream->duration = MAX(stream->duration, last);
	} else {
		stream->has_odd_times = true;
		first = 0;
		last = INT64_MAX;
	}
	/* A sample from before the start counts as one at the start. */
	if (MAX(last, 0) < self->cut) {
		stream->dropped_records += header->records;
		return;
	}
	MxSegment *segment = segment_at(self, offset);

	segment->first = MIN(segment->first, MAX(first, 0));
	segment->last = MAX(segment->last, last);
	segment->size += sizeof(*header) + header->packed_size;
	segment->records += header->records;
	segment->checksum = mx_segment_checksum(segment->checksum, header);
}

static void relate_segments(MxSegment *segments, guint count)
{
	int64_t latest = 0, horizon = INT64_MAX;

	for (guint i = 0; i < count; i++)
		segments[i].latest = latest = MAX(latest, segments[i].last);
	for (guint i = count; i--;) {
		segments[i].horizon = horizon;
		horizon = MIN(horizon, segments[i].first);
	}
}

static bool has_possible_times(const MxSegmentRecord *segment)
{
	return mx_is_possible_time(segment->time) && segment->duration < INT64_MAX / 2 &&
	       mx_is_possible_time(segment->time + (int64_t)segment->duration);
}

static bool take_stored(MxSampleStream *stream, MxReader *reader, const char *path)
{
	struct stat status;
	g_autoptr(GArray) stored = mx_index_read(reader, path, &status);
	uint64_t offset = 0;

	for (guint i = 0; stored && i < stored->len; i++)
		if (!has_possible_times(&g_array_index(stored, MxSegmentRecord, i)))
			return false;
	if (!stored)
		return false;
	stream->changed = status.st_ctim;
	g_array_unref(stream->segments);
	stream->segments = g_array_sized_new(FALSE, FALSE, sizeof(MxSegment), stored->len);
	g_array_set_size(stream->segments, stored->len);
	for (guint i = 0; i < stored->len; i++) {
		const MxSegmentRecord *record = &g_array_index(stored, MxSegmentRecord, i);
		int64_t last = MAX(record->time + (int64_t)record->duration, 0);

		g_array_index(stream->segments, MxSegment, i) = (MxSegment){
			.first = MAX(record->time, 0),
			.last = last,
			.offset = offset,
			.size = record->size,
			.records = record->records,
			.checksum = record->checksum,
		};
		offset += record->size;
		stream->duration = MAX(stream->duration, last);
	}
	return true;
}

void mx_sample_stream_index(MxSampleStream *stream, MxReader *reader)
{
	const MxExperiment *experiment = stream->loader->experiment;
	g_autofree char *path = g_build_filename(experiment->directory, stream->file, NULL);
	uint64_t samples = experiment->end.samples;
	Indexing self = { stream, experiment->manifest->schema, stream->loader->dropped.time,
			  .wanted_records = MIN(samples / WANTED_SEGMENTS, MX_SEGMENT_RECORDS) };

	/*
	 * The files of a small experiment are copied, so that it can be deleted or recorded anew
	 * while it is open. So are those of an unfinished one, which a size limit may replace.
	 */
	if (!stream->has_index || self.cut || !take_stored(stream, reader, path))
		mx_reader_list(reader, path, samples <= MX_FEW_SAMPLES ? stream->copy : NULL,
			       add_chunk, &self, &stream->health, &stream->problem);
	relate_segments((MxSegment *)stream->segments->data, stream->segments->len);
}

void mx_sample_stream_count(const MxSampleStream *stream)
{
	MxLoader *loader = stream->loader;
	MxExperiment *experiment = loader->experiment;
	const MxSegment *first = (MxSegment *)stream->segments->data;
	uint64_t records = 0;

	for (guint i = 0; i < stream->segments->len; i++)
		records += first[i].records;
	if (stream->problem)
		mx_loader_add_damage(loader, stream->problem->message);
	loader->has_odd_times |= stream->has_odd_times;
	loader->dropped_records += stream->dropped_records;
	loader->unread_segments += stream->segments->len;
	loader->profile->sample_count += records;
	experiment->sample_count += records;
	experiment->duration = MAX(experiment->duration, stream->duration);
	if (!stream->declared && records) {
		stream->thread->start = MIN(first->first, first->horizon);
		loader->dangling++;
	}
}

/* How many segments end, with all before them, by @time. */
static guint count_ended(const MxSampleStream *stream, int64_t time)
{
	const MxSegment *all = (MxSegment *)stream->segments->data;
	guint at = stream->resume;

	if (time < 0)
		return 0;
	if (all[at].latest > time && (!at || all[at - 1].latest <= time))
		return at;
	return mx_times_count_until(stream->segments, time);
}

MxSegment *mx_segment_next(const MxThread *thread, const MxSegment *after, int64_t first,
			   int64_t last)
{
	const GArray *segments = thread->stream ? thread->stream->segments : NULL;

	if (!segments || !segments->len || first > last || (after && after->horizon > last))
		return NULL;

	MxSegment *all = (MxSegment *)segments->data;

	for (guint i = after ? after - all + 1 : count_ended(thread->stream, MAX(first, 0) - 1);
	     i < segments->len; i++) {
		if (all[i].first <= last && all[i].last >= first)
			return &all[i];
		if (all[i].horizon > last)
			break;
	}
	return NULL;
}
