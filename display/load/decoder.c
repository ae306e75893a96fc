#include "display/load/decoder.h"

#include "common/base/array.h"
#include "display/load/decode.h"

/* What one worker takes, and what all take before their samples are visited. */
#define JOB_RECORDS (16 << 10)
#define QUEUED_RECORDS (256 << 10)
#define QUEUED_JOBS 1024
/* Fewer are decoded sooner than a thread starts. */
#define MANY_RECORDS 8192
/*
 * Fresh memory costs nearly as much as decoding, so past the first samples only those that are
 * asked for again are cached. Nothing is evicted: repeated scans of more would never find any.
 */
#define ALWAYS_CACHED_SAMPLES (1 << 20)

static void clear_job(void *job)
{
	g_free(((MxDecodeJob *)job)->samples);
}

static void free_queue(MxDecoder *decoder)
{
	if (!decoder->jobs)
		return;
	g_array_unref(decoder->jobs);
	for (unsigned i = 0; i < MX_MAX_WORKERS; i++) {
		mx_reader_free(decoder->workers[i].reader);
		g_clear_pointer(&decoder->workers[i].buffer, g_byte_array_unref);
	}
	mx_profile_show_progress(decoder->profile, NULL);
}

static bool run_job(size_t index, unsigned worker, void *context, GError **error)
{
	MxDecoder *decoder = context;
	MxDecodeJob *job = &g_array_index(decoder->jobs, MxDecodeJob, index);
	const MxSchema *schema = job->stream->loader->experiment->manifest->schema;
	typeof(&decoder->workers[0]) own = &decoder->workers[worker];

	if (job->segments->cached)
		return true;
	if (own->schema != schema) {
		mx_reader_free(own->reader);
		own->reader = mx_reader_new(own->schema = schema);
	}
	own->buffer = own->buffer ?: g_byte_array_new();
	return mx_may_continue(decoder->interrupt, error) &&
	       mx_decode_job_run(job, own->reader, own->buffer, error);
}

/* Adds @weight to the total of @event and to those that include it, unless one has no room. */
static bool add_to_totals(const MxProfile *profile, int64_t *totals, unsigned event,
			  MxWideSum weight)
{
	uint64_t counted = profile->sums[event] | UINT64_C(1) << event;

	for (uint64_t rest = counted; rest; rest &= rest - 1)
		if (weight > (MxWideSum)(INT64_MAX - totals[__builtin_ctzll(rest)]))
			return false;
	for (; counted; counted &= counted - 1)
		totals[__builtin_ctzll(counted)] += (int64_t)weight;
	return true;
}

static bool add_all_weights(MxProfile *profile, const MxDecodeJob *job)
{
	int64_t totals[MX_MAX_EVENTS];

	memcpy(totals, profile->totals, sizeof(totals));
	for (unsigned event = 0; event < profile->events->len; event++)
		if (!add_to_totals(profile, totals, event, job->totals[event]))
			return false;
	memcpy(profile->totals, totals, sizeof(totals));
	return true;
}

static void keep_weights_that_fit(MxProfile *profile, MxDecodeJob *job)
{
	const MxSample *next = job->samples;
	MxSample *kept = job->samples;

	for (MxSegment *segment = job->segments; segment < job->segments + job->count; segment++) {
		const MxSample *first = kept;

		for (const MxSample *end = next + segment->count; next < end; next++)
			if (add_to_totals(profile, profile->totals, next->event, next->weight))
				*kept++ = *next;
		job->nonsense += segment->count - (kept - first);
		segment->count = kept - first;
	}
}

/* For segments that are read for the first time. Returns whether all their samples are kept. */
static bool count_findings(MxProfile *profile, MxDecodeJob *job)
{
	MxLoader *loader = job->stream->loader;
	MxExperiment *experiment = loader->experiment;
	bool all_fit = add_all_weights(profile, job);

	if (!all_fit)
		keep_weights_that_fit(profile, job);
	for (guint i = 0; i < job->count; i++)
		job->segments[i].is_read = true;
	job->stream->health.damaged_bytes += job->damaged_bytes;
	loader->nonsense += job->nonsense;
	loader->dangling += job->dangling;
	loader->unread_segments -= job->count;
	loader->has_news |=
		job->damaged_bytes || job->nonsense || job->dangling || !loader->unread_segments;
	profile->sample_count -= job->records - job->sample_records;
	experiment->sample_count -= job->records - job->sample_records;
	experiment->samples_read += job->sample_records;
	experiment->duration = MAX(experiment->duration, job->duration);
	experiment->cpu_count = MAX(experiment->cpu_count, job->last_cpu + 1);
	mx_profile_show_progress(profile, experiment);
	return all_fit;
}

static void cache_samples(MxProfile *profile, MxDecodeJob *job)
{
	const MxSample *next = job->samples;

	for (guint i = 0; i < job->count; next += job->segments[i++].count)
		job->segments[i].cached = next;
	profile->cached_samples += job->sample_count;
	g_ptr_array_add(job->stream->loader->cache, g_steal_pointer(&job->samples));
}

static bool take_samples(const MxDecoder *decoder, MxDecodeJob *job, GError **error)
{
	MxProfile *profile = decoder->profile;
	bool is_again = job->segments->is_read;
	size_t room =
		is_again || decoder->expects_more ? MX_MAX_CACHED_SAMPLES : ALWAYS_CACHED_SAMPLES;

	if (!mx_jit_names_resolve(job->stream->ids->jit_names, job->samples, job->sample_count,
				  error))
		return false;
	profile->decoded_records += job->records;
	/* Which weights fit can be told only once. */
	if ((!is_again && !count_findings(profile, job)) ||
	    profile->cached_samples + job->sample_count <= room)
		cache_samples(profile, job);
	return true;
}

static void visit_job(const MxDecoder *decoder, const MxDecodeJob *job, GError **failure)
{
	const MxSample *next = job->samples;

	for (guint i = 0; i < job->count && !*failure; i++) {
		const MxSegment *segment = &job->segments[i];

		decoder->visit(job->stream->thread, segment, next ?: segment->cached,
			       decoder->context, failure);
		if (next)
			next += segment->count;
	}
}

static bool empty_queue(MxDecoder *decoder, GError **error)
{
	MxDecodeJob *jobs = (MxDecodeJob *)decoder->jobs->data;
	guint count = decoder->jobs->len;
	g_autoptr(MxWorkerPool) pool = mx_worker_pool_new(count, run_job, decoder);
	GError *failure = NULL;

	if (decoder->records >= MANY_RECORDS)
		mx_worker_pool_start(pool);
	mx_worker_pool_finish(pool, &failure);
	for (guint i = 0; i < count && !failure; i++)
		if (jobs[i].samples)
			take_samples(decoder, &jobs[i], &failure);
	for (guint i = 0; decoder->visit && i < count && !failure; i++)
		visit_job(decoder, &jobs[i], &failure);
	g_array_set_size(decoder->jobs, 0);
	decoder->records = 0;
	return mx_pass_on(failure, error);
}

static bool can_join(const MxDecodeJob *job, const MxThread *thread, const MxSegment *segment)
{
	return job->stream == thread->stream && segment == job->segments + job->count &&
	       segment->is_read == job->segments->is_read &&
	       !segment->cached == !job->segments->cached && job->records < JOB_RECORDS;
}

static bool enqueue(MxDecoder *decoder, const MxThread *thread, MxSegment *segment, GError **error)
{
	if (!decoder->jobs)
		decoder->jobs = mx_array_new(sizeof(MxDecodeJob), clear_job);

	GArray *jobs = decoder->jobs;

	if (!jobs->len ||
	    !can_join(&g_array_index(jobs, MxDecodeJob, jobs->len - 1), thread, segment))
		g_array_append_vals(
			jobs, &(MxDecodeJob){ .stream = thread->stream, .segments = segment }, 1);

	MxDecodeJob *job = &g_array_index(jobs, MxDecodeJob, jobs->len - 1);

	job->count++;
	job->records += segment->records;
	decoder->records += segment->cached ? 0 : segment->records;
	return (decoder->records < QUEUED_RECORDS && jobs->len < QUEUED_JOBS) ||
	       empty_queue(decoder, error);
}

bool mx_decoder_add(MxDecoder *decoder, const MxThread *thread, MxSegment *segment, GError **error)
{
	GError *failure = NULL;

	if (!segment->cached || (decoder->jobs && decoder->jobs->len))
		return enqueue(decoder, thread, segment, error);
	decoder->visit(thread, segment, segment->cached, decoder->context, &failure);
	return mx_pass_on(failure, error);
}

bool mx_decoder_finish(MxDecoder *decoder, GError **error)
{
	return !decoder->jobs || empty_queue(decoder, error);
}

static bool add_unread(MxDecoder *decoder, const MxSampleStream *stream, GError **error)
{
	for (guint i = 0; i < stream->segments->len; i++) {
		MxSegment *segment = &g_array_index(stream->segments, MxSegment, i);

		if (!segment->is_read && !enqueue(decoder, stream->thread, segment, error))
			return false;
	}
	return true;
}

static bool read_unread(const MxLoader *loader, const GPtrArray *streams,
			const MxInterrupt *interrupt, GError **error)
{
	MxDecoder decoder = { .profile = loader->profile, .interrupt = interrupt };
	bool done = true;

	for (guint i = 0; done && loader->unread_segments && i < streams->len; i++)
		done = add_unread(&decoder, streams->pdata[i], error);
	done = done && mx_decoder_finish(&decoder, error);
	free_queue(&decoder);
	return done;
}

/* Once any damage is met all is read, so that it is stated once, and alike by every slice. */
static void state_news(MxLoader *loader, const MxInterrupt *interrupt)
{
	if (!loader->has_news)
		return;
	read_unread(loader, loader->streams, interrupt, NULL);
	mx_load_state_losses(loader);
}

void mx_decoder_clear(MxDecoder *decoder)
{
	const GPtrArray *loaders = decoder->profile->loaders;

	for (guint i = 0; decoder->jobs && i < loaders->len; i++)
		state_news(loaders->pdata[i], decoder->interrupt);
	free_queue(decoder);
}

bool mx_decode_streams(MxLoader *loader, const GPtrArray *streams, const MxInterrupt *interrupt,
		       GError **error)
{
	bool done = read_unread(loader, streams, interrupt, error);

	state_news(loader, interrupt);
	return done;
}

/* The kernel may tell of a wakeup twice, and its CPUs' clocks need not agree to the nanosecond. */
static void append_switch(GArray *switches, MxSwitch next)
{
	MxSwitch *last =
		switches->len ? &g_array_index(switches, MxSwitch, switches->len - 1) : NULL;

	if (last && last->state == next.state) {
		last->waker = last->waker ?: next.waker;
		return;
	}
	next.time = MAX(next.time, last ? last->time : 0);
	g_array_append_val(switches, next);
}

static GArray *join_switches(const MxSampleStream *stream)
{
	GArray *all = g_array_new(FALSE, FALSE, sizeof(MxSwitch));

	for (guint i = 0; i < stream->segments->len; i++) {
		g_autoptr(GArray) own =
			g_steal_pointer(&g_array_index(stream->segments, MxSegment, i).switches);

		for (guint j = 0; own && j < own->len; j++)
			append_switch(all, g_array_index(own, MxSwitch, j));
	}
	return all;
}

const GArray *mx_decode_switches(const MxThread *thread)
{
	MxSampleStream *stream = thread->stream;

	if (!stream || !thread->process->experiment->has_waits)
		return NULL;
	if (!stream->switches) {
		g_autoptr(GPtrArray) alone = g_ptr_array_new();
		g_autoptr(GError) problem = NULL;

		g_ptr_array_add(alone, stream);
		if (!mx_decode_streams(stream->loader, alone, NULL, &problem)) {
			mx_loader_add_damage(stream->loader, problem->message);
			mx_load_state_losses(stream->loader);
			return NULL;
		}
		stream->switches = join_switches(stream);
	}
	return stream->switches->len ? stream->switches : NULL;
}
