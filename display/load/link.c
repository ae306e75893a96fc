/* Points samples at the profile's stacks, in place of those that their process numbered. */
#include "common/base/worker_pool.h"
#include "display/load/samples.h"

/* Fewer are linked sooner than a thread starts. */
#define MANY_SAMPLES 100000

typedef struct {
	MxLoader *loader;
	GArray *streams;
	const MxProcessIds *ids;
	uint64_t lost[MX_MAX_WORKERS];
} Linking;

static uint32_t find_stack(const MxIdMap *stack_ids, uint32_t id)
{
	return id ? mx_id_map_find(stack_ids, id) ?: MX_STACK_LOST : MX_STACK_UNKNOWN;
}

static bool link_stream(size_t job, unsigned worker, void *context, G_GNUC_UNUSED GError **error)
{
	Linking *self = context;
	const MxThread *thread = g_array_index(self->streams, MxThreadStream, job).thread;
	const MxIdMap ids = self->ids->stacks;
	uint64_t lost = 0;

	for (size_t i = 0; i < thread->sample_count; i++) {
		MxSample *sample = &thread->samples[i];
		uint32_t subject = mx_id_map_find(&self->ids->methods, sample->subject);
		uint32_t label = mx_id_map_find(&self->ids->labels, sample->label);

		sample->stack = find_stack(&ids, sample->stack);
		lost += sample->stack == MX_STACK_LOST || (sample->subject && !subject) ||
			(sample->label && !label);
		sample->subject = subject;
		sample->label = label ? label - 1 : 0;
	}
	self->lost[worker] += lost;
	return true;
}

bool mx_link_samples(MxLoader *loader, GArray *streams, const MxProcessIds *ids,
		     G_GNUC_UNUSED GError **error)
{
	Linking self = { loader, streams, ids, { 0 } };
	g_autoptr(MxWorkerPool) pool = mx_worker_pool_new(streams->len, link_stream, &self);
	size_t samples = 0;

	for (guint i = 0; i < streams->len; i++) {
		const MxThreadStream *stream = &g_array_index(streams, MxThreadStream, i);

		samples += stream->thread->sample_count;
	}
	if (samples >= MANY_SAMPLES)
		mx_worker_pool_start(pool);
	mx_worker_pool_finish(pool, NULL);
	for (unsigned worker = 0; worker < MX_MAX_WORKERS; worker++)
		loader->dangling += self.lost[worker];
	return true;
}
