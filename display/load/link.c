/* Points samples at the profile's stacks, in place of those that their process numbered. */
#include "common/base/worker_pool.h"
#include "display/load/samples.h"

/* Fewer are linked sooner than a thread starts. */
#define MANY_SAMPLES 100000

typedef struct {
	MxLoader *loader;
	GArray *streams;
	const MxProcessIds *ids;
	MxTree *tagged;    /* as those of the streams, for the whole process */
	GArray *copies;    /* uint32_t: the stack for each of its leaves */
	GPtrArray *leaves; /* for each stream NULL, or the stack for each leaf of its own tree */
	uint64_t lost[MX_MAX_WORKERS];
} Linking;

static uint32_t find_stack(const MxIdMap *stack_ids, uint32_t id)
{
	return id ? mx_id_map_find(stack_ids, id) ?: MX_STACK_LOST : MX_STACK_UNKNOWN;
}

static uint32_t copy_stack(const Linking *self, uint32_t subject, uint32_t label, uint32_t id)
{
	uint32_t stack = find_stack(&self->ids->stacks, id);
	uint32_t found = mx_id_map_find(&self->ids->labels, label);
	MxStackTags tags = { mx_id_map_find(&self->ids->methods, subject), found ? found - 1 : 0 };

	self->loader->dangling += (subject && !tags.subject) || (label && !found);
	return (tags.subject || tags.label) && stack != MX_STACK_LOST
		       ? mx_recorded_copy_stack(self->loader->profile->recorded, stack, tags)
		       : stack;
}

/* Threads share the copies of stacks that have the same tags. */
static uint32_t *copy_tagged_stacks(Linking *self, const MxTree *own)
{
	g_autofree uint32_t *shared = g_new0(uint32_t, own->count);
	uint32_t *stacks = g_new0(uint32_t, own->count);

	for (uint32_t i = 1; i < own->count; i++) {
		const MxNode *node = &own->nodes[i], *label = &own->nodes[node->parent];

		shared[i] = mx_tree_child(self->tagged, shared[node->parent], node->item);
		if (!node->parent || !label->parent)
			continue;
		g_array_set_size(self->copies, self->tagged->count);

		uint32_t *copy = &g_array_index(self->copies, uint32_t, shared[i]);

		*copy = *copy
				?: copy_stack(self, own->nodes[label->parent].item, label->item,
					      node->item);
		stacks[i] = *copy;
	}
	return stacks;
}

static bool link_stream(size_t job, unsigned worker, void *context, G_GNUC_UNUSED GError **error)
{
	Linking *self = context;
	const MxThread *thread = g_array_index(self->streams, MxThreadStream, job).thread;
	const uint32_t *copies = self->leaves->pdata[job];
	const MxIdMap ids = self->ids->stacks;
	uint64_t lost = 0;

	for (size_t i = 0; i < thread->sample_count; i++) {
		uint32_t *stack = &thread->samples[i].stack;

		*stack = *stack & MX_HAS_TAGS ? copies[*stack & ~MX_HAS_TAGS]
					      : find_stack(&ids, *stack);
		lost += *stack == MX_STACK_LOST;
	}
	self->lost[worker] += lost;
	return true;
}

bool mx_link_samples(MxLoader *loader, GArray *streams, const MxProcessIds *ids, GError **error)
{
	g_autoptr(MxTree) tagged = mx_tree_new();
	g_autoptr(GArray) copies = g_array_new(FALSE, TRUE, sizeof(uint32_t));
	g_autoptr(GPtrArray) leaves = g_ptr_array_new_with_free_func(g_free);
	Linking self = { loader, streams, ids, tagged, copies, leaves, { 0 } };
	g_autoptr(MxWorkerPool) pool = mx_worker_pool_new(streams->len, link_stream, &self);
	size_t samples = 0;

	for (guint i = 0; i < streams->len; i++) {
		const MxThreadStream *stream = &g_array_index(streams, MxThreadStream, i);

		samples += stream->thread->sample_count;
		g_ptr_array_add(leaves,
				stream->tagged ? copy_tagged_stacks(&self, stream->tagged) : NULL);
		if (!mx_loader_check_limit(tagged->count, MX_MAX_DEFINITIONS,
					   "stacks with labels or of compilers", error))
			return false;
	}
	if (samples >= MANY_SAMPLES)
		mx_worker_pool_start(pool);
	mx_worker_pool_finish(pool, NULL);
	for (unsigned worker = 0; worker < MX_MAX_WORKERS; worker++)
		loader->dangling += self.lost[worker];
	return true;
}
