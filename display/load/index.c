#include "display/load/index.h"

/* Segments grow with the experiment, so that the index stays small and so do a slice's edges. */
#define WANTED_SEGMENTS (1 << 17)
#define MAX_GATHERED_RECORDS 128
#define MAX_GATHERED_BYTES (64 << 10)
/*
 * The files of an experiment with no more samples are copied, so that it can be deleted or recorded
 * anew while it is open. So are those of an unfinished one, which a size limit may replace.
 */
#define MAX_COPIED_SAMPLES (1 << 20)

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

	if (open && open->offset + open->size == offset && open->records < self->wanted_records &&
	    open->size < MAX_GATHERED_BYTES)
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

void mx_sample_stream_index(MxSampleStream *stream, MxReader *reader)
{
	const MxExperiment *experiment = stream->loader->experiment;
	g_autofree char *path = g_build_filename(experiment->directory, stream->file, NULL);
	uint64_t samples = experiment->end.samples;
	Indexing self = { stream, experiment->manifest->schema, stream->loader->dropped.time,
			  .wanted_records = MIN(samples / WANTED_SEGMENTS, MAX_GATHERED_RECORDS) };

	mx_reader_list(reader, path, samples <= MAX_COPIED_SAMPLES ? stream->copy : NULL, add_chunk,
		       &self, &stream->health, &stream->problem);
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

MxSegment *mx_segment_next(const MxThread *thread, const MxSegment *after, int64_t first,
			   int64_t last)
{
	const GArray *segments = thread->stream ? thread->stream->segments : NULL;

	if (!segments || !segments->len || first > last || (after && after->horizon > last))
		return NULL;

	MxSegment *all = (MxSegment *)segments->data;

	for (guint i = after ? after - all + 1 : mx_times_count_until(segments, MAX(first, 0) - 1);
	     i < segments->len; i++) {
		if (all[i].first <= last && all[i].last >= first)
			return &all[i];
		if (all[i].horizon > last)
			break;
	}
	return NULL;
}
