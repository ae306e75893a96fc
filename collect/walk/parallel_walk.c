#include "collect/walk/parallel_walk.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "common/base/array.h"
#include "common/base/worker_pool.h"

/*
 * A copy of a target that another thread can walk with, as long as no thread uses the target
 * itself. It only reads what the target has learnt, and gives up on a stack that needs more.
 */
typedef struct {
	MxTarget target;
	MxRound round;
} ReadOnlyTarget;

#define CPUS_PER_WALKER 4
#define MAX_CHOSEN_WALKERS 16
/* Fewer samples take less time than waking a thread does. */
#define SAMPLES_PER_WALKER 32
#define MAX_FRAMES_PER_WALKER (1 << 20)

typedef struct {
	MxTarget *target;
	unsigned process;
	uint64_t map_changes;
	MxSnapshot snapshot;
	int64_t time;
	const GArray *frames; /* NULL unless it was walked */
	guint first, depth;
	uint64_t needed_stack;
} WalkJob;

typedef struct {
	MxFrames *scratch;
	GArray *frames;
	GHashTable *copies; /* by target, during a run */
} Walker;

struct MxParallelWalk {
	MxParallelWalkSettings settings;
	GArray *walkers;
	MxWorkerPool *pool;
	GArray *jobs;
	GHashTable *by_stack; /* the jobs that were walked */
	uint64_t offered, taken, differences;
};

/* Readies @target for copies in this round. False if its runtime allows none. */
static bool read_only_prepare(MxTarget *target)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id] && !target->runtimes[id]->type->copy_read_only)
			return false;
	mx_target_prepare(target);
	return mx_space_is_described(target->space);
}

/* It lasts until @target is next used. Free with read_only_free(). */
static ReadOnlyTarget *read_only_new(const MxTarget *target)
{
	ReadOnlyTarget *copy = g_new(ReadOnlyTarget, 1);
	MxTarget *own = &copy->target;

	*copy = (ReadOnlyTarget){ *target, *target->round };
	own->round = &copy->round;
	own->is_read_only = true;
	own->space = mx_space_view(target->space);
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		if (target->runtimes[id])
			own->runtimes[id] = target->runtimes[id]->type->copy_read_only(
				target->runtimes[id], own);
	return copy;
}

static void read_only_free(ReadOnlyTarget *copy)
{
	for (MxRuntime id = 0; id < MX_RUNTIMES; id++)
		g_free(copy->target.runtimes[id]);
	g_free(copy->target.space);
	g_free(copy);
}

/* Whether it could fill @frames as mx_target_walk() would for a @snapshot taken at @time. */
static bool read_only_walk(ReadOnlyTarget *copy, const MxSnapshot *snapshot, int64_t time,
			   MxFrames *frames, uint64_t *needed_stack)
{
	copy->round.time = time;
	copy->target.gave_up = false;
	frames->depth = 0;
	mx_target_walk(&copy->target, snapshot, NULL, frames);
	*needed_stack = copy->target.needed_stack;
	return !copy->target.gave_up &&
	       frames->frames[frames->depth - 1].type != MX_FRAME_TRUNCATED;
}

static bool run_job(size_t index, unsigned worker, void *context, G_GNUC_UNUSED GError **error)
{
	const MxParallelWalk *parallel = context;
	Walker *walker = &g_array_index(parallel->walkers, Walker, worker);
	WalkJob *job = &g_array_index(parallel->jobs, WalkJob, index);
	ReadOnlyTarget *copy = g_hash_table_lookup(walker->copies, job->target);

	if (!copy)
		g_hash_table_insert(walker->copies, job->target, copy = read_only_new(job->target));
	if (walker->frames->len < MAX_FRAMES_PER_WALKER &&
	    read_only_walk(copy, &job->snapshot, job->time, walker->scratch, &job->needed_stack)) {
		job->frames = walker->frames;
		job->first = walker->frames->len;
		job->depth = walker->scratch->depth;
		g_array_append_vals(walker->frames, walker->scratch->frames, job->depth);
	}
	return true;
}

static void clear_walker(void *data)
{
	Walker *walker = data;

	g_free(walker->scratch);
	g_array_unref(walker->frames);
	g_hash_table_unref(walker->copies);
}

MxParallelWalk *mx_parallel_walk_new(MxParallelWalkSettings settings, unsigned cpus)
{
	unsigned count = settings.walkers ?: MIN(cpus / CPUS_PER_WALKER, MAX_CHOSEN_WALKERS);

	if (count < 2)
		return NULL;

	MxParallelWalk *parallel = g_new0(MxParallelWalk, 1);

	parallel->settings = settings;
	parallel->walkers = mx_array_new(sizeof(Walker), clear_walker);
	parallel->pool = mx_worker_pool_new(0, run_job, parallel);
	/* A limit on processes may have allowed fewer. */
	for (count = mx_worker_pool_grow(parallel->pool, count); count; count--) {
		Walker walker = { g_new(MxFrames, 1), g_array_new(FALSE, FALSE, sizeof(MxRawFrame)),
				  g_hash_table_new_full(NULL, NULL, NULL,
							(GDestroyNotify)read_only_free) };

		g_array_append_val(parallel->walkers, walker);
	}
	parallel->jobs = g_array_new(FALSE, FALSE, sizeof(WalkJob));
	parallel->by_stack = g_hash_table_new(NULL, NULL);
	return parallel;
}

bool mx_parallel_walk_is_faster(const MxParallelWalk *parallel, unsigned stride)
{
	return parallel->walkers->len > stride;
}

void mx_parallel_walk_offer(MxParallelWalk *parallel, MxTarget *target, const MxSnapshot *snapshot,
			    int64_t time)
{
	WalkJob job = { target, target->process, target->map_changes, *snapshot, .time = time };

	parallel->offered++;
	if (snapshot->registers.known && snapshot->stack && read_only_prepare(target))
		g_array_append_val(parallel->jobs, job);
}

void mx_parallel_walk_run(MxParallelWalk *parallel)
{
	guint count =
		MIN(parallel->walkers->len,
		    parallel->jobs->len / (parallel->settings.walkers ? 1 : SAMPLES_PER_WALKER));

	if (count < (parallel->settings.walkers ? 1 : 2))
		return;
	mx_worker_pool_run(parallel->pool, parallel->jobs->len, count);
	while (count--)
		g_hash_table_remove_all(g_array_index(parallel->walkers, Walker, count).copies);
	for (guint i = 0; i < parallel->jobs->len; i++) {
		WalkJob *job = &g_array_index(parallel->jobs, WalkJob, i);

		if (job->frames)
			g_hash_table_insert(parallel->by_stack, (void *)job->snapshot.stack, job);
	}
}

void mx_parallel_walk_frames(MxParallelWalk *parallel, MxTarget *target, const MxSnapshot *snapshot,
			     MxRuntimeThread *states, MxFrames *frames)
{
	const WalkJob *job =
		parallel ? g_hash_table_lookup(parallel->by_stack, snapshot->stack) : NULL;
	size_t start = frames->depth;

	/* The process may have exec'd or mapped something since, and the stack's memory be reused.
	 */
	if (!job ||
	    memcmp(job->snapshot.registers.value, snapshot->registers.value,
		   sizeof(snapshot->registers.value)) != 0 ||
	    job->process != target->process || job->map_changes != target->map_changes ||
	    start + job->depth >= MX_MAX_STACK_DEPTH) {
		mx_target_walk(target, snapshot, states, frames);
		return;
	}
	const MxRawFrame *found = &g_array_index(job->frames, MxRawFrame, job->first);
	size_t size = job->depth * sizeof(MxRawFrame);

	parallel->taken++;
	if (parallel->settings.checks) {
		mx_target_walk(target, snapshot, states, frames);
		/* The first walk may have read code that has gone with the process since. */
		parallel->differences +=
			!target->memory.gone && (frames->depth != start + job->depth ||
						 memcmp(frames->frames + start, found, size) != 0);
		return;
	}
	mx_target_begin(target, snapshot);
	target->needed_stack = job->needed_stack;
	memcpy(frames->frames + start, found, size);
	frames->depth += job->depth;
}

void mx_parallel_walk_end_round(MxParallelWalk *parallel)
{
	g_hash_table_remove_all(parallel->by_stack);
	g_array_set_size(parallel->jobs, 0);
	for (guint i = 0; i < parallel->walkers->len; i++)
		g_array_set_size(g_array_index(parallel->walkers, Walker, i).frames, 0);
}

void mx_parallel_walk_finish(MxParallelWalk *parallel, MxLog *log)
{
	if (parallel->taken)
		mx_log_note(log, 0,
			    "%u threads shared the walking of %" PRIu64 " of %" PRIu64 " samples",
			    parallel->walkers->len, parallel->taken, parallel->offered);
	if (parallel->settings.checks)
		mx_log_note(log, 0, "one thread found other frames for %" PRIu64 " of those",
			    parallel->differences);
	mx_worker_pool_free(parallel->pool);
	g_array_unref(parallel->walkers);
	g_array_unref(parallel->jobs);
	g_hash_table_unref(parallel->by_stack);
	g_free(parallel);
}
