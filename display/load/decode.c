#include "display/load/decode.h"

#include "common/base/file.h"
#include "common/format/chunk-file.h"

/* A sample that is late by more places than this is left to a full sort. */
#define MAX_INSERTION 256

typedef struct {
	MxDecodeJob *job;
	const MxLoader *loader;
	MxSegment *segment;
	MxSample *samples; /* of that */
	size_t count;
	bool unsorted;
	bool is_unchecked; /* the file is as it was opened, when only its stored index was read */
} Decoding;

static void insert_sample(Decoding *self, MxSample sample)
{
	MxSample *samples = self->samples;
	size_t end = self->count++, at = end;

	for (; !self->unsorted && at && samples[at - 1].time > sample.time; at--) {
		samples[at] = samples[at - 1];
		self->unsorted = end - at >= MAX_INSERTION;
	}
	samples[at] = sample;
}

/* A time outside its segment's would be in some scans of a span and not in others. */
static bool accept_time(Decoding *self, int64_t time)
{
	bool possible = mx_is_possible_time(time) && MAX(time, 0) >= self->segment->first &&
			time <= self->segment->last;

	if (possible)
		self->job->duration = MAX(self->job->duration, time);
	return possible;
}

static void link_sample(MxDecodeJob *job, const MxSampleRecord *record, MxSample *sample)
{
	const MxProcessIds *ids = job->stream->ids;
	uint32_t label = mx_id_map_find(&ids->labels, record->label);

	sample->stack = record->stack ? mx_id_map_find(&ids->stacks, record->stack) ?: MX_STACK_LOST
				      : MX_STACK_UNKNOWN;
	sample->subject = mx_id_map_find(&ids->methods, record->subject);
	sample->label = label ? label - 1 : 0;
	job->dangling += sample->stack == MX_STACK_LOST || (record->subject && !sample->subject) ||
			 (record->label && !label);
}

static void add_sample(Decoding *self, const MxSampleRecord *record)
{
	MxDecodeJob *job = self->job;

	if (record->event >= self->loader->event_count || record->weight > INT64_MAX ||
	    !accept_time(self, record->time)) {
		job->nonsense++;
		return;
	}
	MxSample sample = {
		.time = MAX(record->time, 0),
		.weight = (int64_t)record->weight,
		.cpu = (int16_t)(record->cpu >= 0 && record->cpu <= INT16_MAX ? record->cpu : -1),
		.event = self->loader->events[record->event],
		.gil = record->gil,
	};

	job->last_cpu = MAX(job->last_cpu, sample.cpu);
	if (sample.time < self->loader->dropped.time)
		return;
	link_sample(job, record, &sample);
	job->totals[sample.event] += record->weight;
	insert_sample(self, sample);
}

static void add_switch(Decoding *self, const MxSwitchRecord *record)
{
	GArray **switches = &self->segment->switches;
	MxSwitch next = { record->time, MIN(record->waker, UINT32_MAX), record->state };

	*switches = *switches ?: g_array_new(FALSE, FALSE, sizeof(MxSwitch));
	if (record->state <= MX_THREAD_UNWATCHED && accept_time(self, record->time))
		g_array_append_val(*switches, next);
	else
		self->job->nonsense++;
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    G_GNUC_UNUSED GError **error)
{
	Decoding *self = context;

	if (kind == MX_RECORD_SAMPLE) {
		self->job->sample_records += count;
		for (size_t i = 0; i < count; i++)
			add_sample(self, (const MxSampleRecord *)records + i);
	} else if (kind == MX_RECORD_SWITCH && !self->segment->is_read) {
		for (size_t i = 0; i < count; i++)
			add_switch(self, (const MxSwitchRecord *)records + i);
	}
	return true;
}

static int compare_samples(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
	const MxSample *first = a, *second = b;

	return (first->time > second->time) - (first->time < second->time);
}

/* Returns whether the chunks are those of the index. */
static bool decode_chunks(Decoding *self, MxReader *reader, MxChunkFile *file)
{
	const MxSegment *segment = self->segment;
	uint32_t checksum = 0, left = segment->records;
	uint64_t end = segment->offset + segment->size, sound = 0;
	MxChunkHeader header;

	for (file->next = segment->offset; file->next < end;) {
		if (!mx_chunk_file_next(file, &header) || file->next > end || header.records > left)
			break;
		left -= header.records;
		checksum = mx_segment_checksum(checksum, &header);
		if (mx_reader_decode(reader, file, &header, receive, self))
			sound += sizeof(header) + header.packed_size;
	}
	self->job->damaged_bytes += segment->size - sound;
	if (checksum == segment->checksum || !self->is_unchecked)
		return checksum == segment->checksum;
	self->job->nonsense += sound == segment->size;
	return true;
}

static bool decode_segment(MxDecodeJob *job, MxSegment *segment, MxReader *reader,
			   MxChunkFile *file, bool is_unchecked)
{
	Decoding self = { job, job->stream->loader, segment,
			  .samples = job->samples + job->sample_count,
			  .is_unchecked = is_unchecked };

	/* The scan that made them was interrupted. */
	if (!segment->is_read)
		g_clear_pointer(&segment->switches, g_array_unref);
	if (!decode_chunks(&self, reader, file) ||
	    (segment->is_read && segment->count != self.count))
		return false;
	if (self.unsorted)
		g_qsort_with_data(self.samples, (int)self.count, sizeof(MxSample), compare_samples,
				  NULL);
	segment->count = self.count;
	job->sample_count += self.count;
	return true;
}

bool mx_decode_job_run(MxDecodeJob *job, MxReader *reader, GByteArray *buffer, GError **error)
{
	const MxSampleStream *stream = job->stream;
	const MxExperiment *experiment = stream->loader->experiment;
	const MxSegment *last = &job->segments[job->count - 1];
	g_autofree char *path = g_build_filename(experiment->directory, stream->file, NULL);
	struct stat status;
	mx_autofd int fd = stream->copy->len ? -1 : mx_open_regular(path, &status, error);
	MxChunkFile file = { fd, last->offset + last->size,
			     stream->copy->len ? stream->copy : buffer,
			     .held_to = stream->copy->len };

	if (fd < 0 && !stream->copy->len)
		return false;

	bool is_unchecked =
		fd >= 0 && !memcmp(&stream->changed, &status.st_ctim, sizeof(stream->changed));

	job->samples = g_new(MxSample, job->records + 1);
	job->last_cpu = -1;
	for (guint i = 0; i < job->count; i++)
		if (!decode_segment(job, &job->segments[i], reader, &file, is_unchecked))
			return mx_fail(error, MX_ERROR_CORRUPT,
				       "%s has changed since it was opened; open %s again", path,
				       experiment->path);
	/* A header counts switches too. */
	if (job->sample_count < job->records / 2)
		job->samples = g_renew(MxSample, job->samples, job->sample_count + 1);
	return true;
}
