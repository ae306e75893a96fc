#include "display/load/samples.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "common/base/worker_pool.h"
#include "display/model/pages.h"

/* A sample that is late by more places than this is left to a full sort. */
#define MAX_INSERTION 256
/* The threads that read tell each other of their progress after this many records. */
#define REPORT_RECORDS 16384
/* New stacks turn up in all threads, so one in this many tells nearly how far the ids go. */
#define FIRST_PART 8

/* A thread with more samples keeps the array that they were gathered in. */
#define MAX_COPIED (1 << 17)

typedef struct {
	MxSample *samples;
	size_t capacity;
} Scratch;

/* Unsigned 64 bits could overflow. */
typedef unsigned __int128 Total;

struct MxSampleLoad {
	MxLoader *loader;
	GArray *streams;
	MxWorkerPool *pool;
	atomic_uint_fast64_t samples, switches; /* in the profile, with those read so far */
	uint64_t earlier_samples;               /* of other experiments */
	Total totals[MX_MAX_WORKERS][MX_MAX_EVENTS];
	MxReader *readers[MX_MAX_WORKERS];
	uint32_t last_stack; /* in the streams of worker 0 */
	Scratch scratches[MX_MAX_WORKERS];
};

typedef struct {
	MxSampleLoad *load;
	MxThreadStream *stream;
	unsigned worker;
	Scratch scratch;
	size_t count;
	bool unsorted, refused;
	uint64_t reported_samples, reported_switches;
	Total totals[MX_MAX_EVENTS];
} Reading;

static void clear_stream(void *data)
{
	MxThreadStream *stream = data;

	g_free(stream->file);
	g_clear_error(&stream->problem);
}

GArray *mx_thread_streams_new(void)
{
	GArray *streams = g_array_new(FALSE, FALSE, sizeof(MxThreadStream));

	g_array_set_clear_func(streams, clear_stream);
	return streams;
}

static void insert_sample(Reading *self, MxSample sample)
{
	MxSample *samples = self->scratch.samples;
	size_t end = self->count++, at = end;

	for (; !self->unsorted && at && samples[at - 1].time > sample.time; at--) {
		samples[at] = samples[at - 1];
		self->unsorted = end - at >= MAX_INSERTION;
	}
	samples[at] = sample;
}

static void add_sample(Reading *self, const MxLoader *loader, const MxSampleRecord *record)
{
	MxThreadStream *stream = self->stream;

	if (record->event >= loader->event_count || record->weight > INT64_MAX ||
	    !mx_is_possible_time(record->time)) {
		stream->nonsense++;
		return;
	}
	MxSample sample = {
		.time = MAX(record->time, 0),
		.weight = (int64_t)record->weight,
		.stack = MIN(record->stack, UINT32_MAX),
		.subject = MIN(record->subject, UINT32_MAX),
		.label = MIN(record->label, UINT32_MAX),
		.cpu = (int16_t)(record->cpu >= 0 && record->cpu <= INT16_MAX ? record->cpu : -1),
		.event = loader->events[record->event],
		.gil = record->gil,
	};

	stream->duration = MAX(stream->duration, sample.time);
	stream->last_cpu = MAX(stream->last_cpu, sample.cpu);
	if (sample.time < stream->first || sample.time > stream->last)
		return;
	stream->last_stack = MAX(stream->last_stack, sample.stack);
	stream->last_label = MAX(stream->last_label, sample.label);
	self->totals[sample.event] += record->weight;
	insert_sample(self, sample);
}

static void add_samples(Reading *self, const MxSampleRecord *records, size_t count)
{
	Scratch *scratch = &self->scratch;

	if (self->count + count > scratch->capacity) {
		scratch->capacity = 2 * self->count + count;
		scratch->samples =
			mx_pages_make_huge(g_renew(MxSample, scratch->samples, scratch->capacity));
	}
	for (size_t i = 0; i < count; i++)
		add_sample(self, self->load->loader, &records[i]);
	self->stream->sample_records += count;
}

static bool report(Reading *self, GError **error)
{
	MxSampleLoad *load = self->load;
	const MxThreadStream *stream = self->stream;

	load->samples += stream->sample_records - self->reported_samples;
	load->switches += stream->switch_records - self->reported_switches;

	uint64_t samples = load->samples, switches = load->switches;

	self->reported_samples = stream->sample_records;
	self->reported_switches = stream->switch_records;
	if (!self->worker)
		load->loader->experiment->sample_count = samples - load->earlier_samples;
	return mx_worker_pool_may_continue(load->pool, error) &&
	       mx_loader_check_limit(samples, MX_MAX_SAMPLES, "samples", error) &&
	       mx_loader_check_limit(switches, MX_MAX_SWITCHES, "context switches", error) &&
	       (self->worker || mx_loader_watch(load->loader, error));
}

static bool receive(MxRecordKind kind, const void *records, size_t count, void *context,
		    GError **error)
{
	Reading *self = context;
	MxThreadStream *stream = self->stream;

	if (kind == MX_RECORD_SWITCH)
		mx_load_switches(stream, records, count);
	else if (kind == MX_RECORD_SAMPLE)
		add_samples(self, records, count);
	if (stream->sample_records + stream->switch_records >=
	    self->reported_samples + self->reported_switches + REPORT_RECORDS)
		self->refused = !report(self, error);
	return !self->refused;
}

static int compare_samples(const void *a, const void *b)
{
	const MxSample *first = a, *second = b;

	return (first->time > second->time) - (first->time < second->time);
}

static void hand_over(Reading *self)
{
	MxThread *thread = self->stream->thread;
	size_t size = self->count * sizeof(MxSample);

	if (self->unsorted)
		qsort(self->scratch.samples, self->count, sizeof(MxSample), compare_samples);
	thread->sample_count = self->count;
	if (self->count > MAX_COPIED) {
		thread->samples = g_realloc(self->scratch.samples, size);
		self->scratch = (Scratch){ 0 };
	} else if (size) {
		thread->samples = g_malloc(size);
		mx_pages_populate(thread->samples, size);
		memcpy(thread->samples, self->scratch.samples, size);
	}
	self->load->scratches[self->worker] = self->scratch;
}

static bool read_stream(size_t job, unsigned worker, void *context, GError **error)
{
	MxSampleLoad *load = context;
	const MxExperiment *experiment = load->loader->experiment;
	MxThreadStream *stream = &g_array_index(load->streams, MxThreadStream, job);
	g_autofree char *path = g_build_filename(experiment->directory, stream->file, NULL);
	Reading self = { load, stream, worker, .scratch = load->scratches[worker] };
	MxReader *reader = load->readers[worker] =
		load->readers[worker] ?: mx_reader_new(experiment->manifest->schema);

	/* A sample from before the start counts as one at the start. */
	mx_reader_set_window(reader, stream->first ?: INT64_MIN, stream->last);
	mx_reader_read(reader, path, receive, &self, &stream->health, &stream->problem);
	hand_over(&self);
	if (self.refused) {
		g_propagate_prefixed_error(error, g_steal_pointer(&stream->problem), "%s: ", path);
		return false;
	}
	for (unsigned event = 0; event < MX_MAX_EVENTS; event++)
		load->totals[worker][event] += self.totals[event];
	if (!worker)
		load->last_stack = MAX(load->last_stack, stream->last_stack);
	return report(&self, error);
}

MxSampleLoad *mx_sample_load_start(MxLoader *loader, GArray *streams)
{
	MxSampleLoad *load = g_new0(MxSampleLoad, 1);

	load->loader = loader;
	load->streams = streams;
	load->samples = loader->profile->sample_count;
	load->switches = loader->profile->switch_count;
	load->earlier_samples = load->samples - loader->experiment->sample_count;
	load->readers[0] = loader->sample_reader;
	load->pool = mx_worker_pool_new(streams->len, read_stream, load);
	mx_worker_pool_start(load->pool);
	return load;
}

uint32_t mx_sample_load_begin(MxSampleLoad *load)
{
	mx_worker_pool_help(load->pool, load->streams->len / FIRST_PART + 1);
	return load->last_stack;
}

void mx_sample_load_abandon(MxSampleLoad *load)
{
	mx_worker_pool_free(load->pool);
	for (unsigned worker = 1; worker < MX_MAX_WORKERS; worker++)
		mx_reader_free(load->readers[worker]);
	for (unsigned worker = 0; worker < MX_MAX_WORKERS; worker++)
		g_free(load->scratches[worker].samples);
	g_free(load);
}

/* Adds @weight to the total of @event and to those that include it, unless one has no room. */
static bool add_to_totals(const MxProfile *profile, int64_t *totals, unsigned event, Total weight)
{
	uint64_t counted = profile->sums[event] | UINT64_C(1) << event;

	for (uint64_t rest = counted; rest; rest &= rest - 1)
		if (weight > (Total)(INT64_MAX - totals[__builtin_ctzll(rest)]))
			return false;
	for (; counted; counted &= counted - 1)
		totals[__builtin_ctzll(counted)] += (int64_t)weight;
	return true;
}

static bool add_all_weights(const MxSampleLoad *load)
{
	MxProfile *profile = load->loader->profile;
	int64_t totals[MX_MAX_EVENTS];

	memcpy(totals, profile->totals, sizeof(totals));
	for (unsigned worker = 0; worker < MX_MAX_WORKERS; worker++)
		for (unsigned event = 0; event < profile->events->len; event++)
			if (!add_to_totals(profile, totals, event, load->totals[worker][event]))
				return false;
	memcpy(profile->totals, totals, sizeof(totals));
	return true;
}

static void keep_weights_that_fit(MxLoader *loader, MxThread *thread)
{
	MxProfile *profile = loader->profile;
	size_t kept = 0;

	for (size_t i = 0; i < thread->sample_count; i++) {
		MxSample sample = thread->samples[i];

		if (add_to_totals(profile, profile->totals, sample.event, sample.weight))
			thread->samples[kept++] = sample;
	}
	loader->nonsense += thread->sample_count - kept;
	thread->sample_count = kept;
}

static void take_account(MxLoader *loader, const MxThreadStream *stream)
{
	MxExperiment *experiment = loader->experiment;
	MxThread *thread = stream->thread;

	if (stream->problem)
		mx_loader_add_damage(loader, stream->problem->message);
	mx_loader_add_losses(loader, &stream->health, stream->file);
	loader->nonsense += stream->nonsense;
	loader->passed_samples += stream->health.passed_records;
	experiment->duration = MAX(experiment->duration, stream->duration);
	if (stream->health.passed_records)
		mx_loader_check_time(loader, stream->health.last_time);
	experiment->cpu_count = MAX(experiment->cpu_count, stream->last_cpu + 1);
	if (!stream->declared && thread->sample_count) {
		thread->start = thread->samples[0].time;
		loader->dangling++;
	}
}

bool mx_sample_load_finish(MxSampleLoad *load, GError **error)
{
	G_GNUC_UNUSED g_autoptr(MxSampleLoad) taken = load;
	MxLoader *loader = load->loader;

	if (!mx_worker_pool_finish(load->pool, error))
		return false;
	loader->profile->sample_count = load->samples;
	loader->profile->switch_count = load->switches;
	loader->experiment->sample_count = load->samples - load->earlier_samples;

	bool all_fit = add_all_weights(load);

	for (guint i = 0; i < load->streams->len; i++) {
		const MxThreadStream *stream = &g_array_index(load->streams, MxThreadStream, i);

		if (!all_fit)
			keep_weights_that_fit(loader, stream->thread);
		take_account(loader, stream);
	}
	return true;
}
