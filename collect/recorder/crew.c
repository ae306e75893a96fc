#include "collect/recorder/crew.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "collect/walk/trial.h"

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
} Job;

typedef struct {
	MxFrames *scratch;
	GArray *frames;
} Walker;

struct MxCrew {
	MxCrewSettings settings;
	GArray *walkers;
	GThreadPool *threads;
	GAsyncQueue *finished;
	GArray *jobs;
	atomic_uint next_job;
	GHashTable *by_stack; /* the jobs that were walked */
	uint64_t offered, taken, differences;
};

static void walk_jobs(MxCrew *crew, Walker *walker)
{
	g_autoptr(GHashTable) trials =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_trial_free);

	for (guint next; walker->frames->len < MAX_FRAMES_PER_WALKER &&
			 (next = crew->next_job++) < crew->jobs->len;) {
		Job *job = &g_array_index(crew->jobs, Job, next);
		MxTrial *trial = g_hash_table_lookup(trials, job->target);

		if (!trial)
			g_hash_table_insert(trials, job->target, trial = mx_trial_new(job->target));
		if (!mx_trial_walk(trial, &job->snapshot, job->time, walker->scratch))
			continue;
		job->frames = walker->frames;
		job->first = walker->frames->len;
		job->depth = walker->scratch->depth;
		g_array_append_vals(walker->frames, walker->scratch->frames, job->depth);
	}
}

static void run_walker(void *walker, void *context)
{
	MxCrew *crew = context;

	walk_jobs(crew, walker);
	g_async_queue_push(crew->finished, walker);
}

static void clear_walker(void *data)
{
	Walker *walker = data;

	g_free(walker->scratch);
	g_array_unref(walker->frames);
}

MxCrew *mx_crew_new(MxCrewSettings settings, unsigned cpus)
{
	unsigned count = settings.walkers ?: MIN(cpus / CPUS_PER_WALKER, MAX_CHOSEN_WALKERS);

	if (count < 2)
		return NULL;

	MxCrew *crew = g_new0(MxCrew, 1);

	crew->settings = settings;
	crew->walkers = g_array_new(FALSE, FALSE, sizeof(Walker));
	g_array_set_clear_func(crew->walkers, clear_walker);
	crew->threads = g_thread_pool_new(run_walker, crew, (int)count - 1, TRUE, NULL);
	/* A limit on processes may have allowed fewer. */
	for (guint i = 0; i <= g_thread_pool_get_num_threads(crew->threads); i++) {
		Walker walker = { g_new(MxFrames, 1), g_array_new(FALSE, FALSE, sizeof(MxFrame)) };

		g_array_append_val(crew->walkers, walker);
	}
	crew->finished = g_async_queue_new();
	crew->jobs = g_array_new(FALSE, FALSE, sizeof(Job));
	crew->by_stack = g_hash_table_new(NULL, NULL);
	return crew;
}

void mx_crew_offer(MxCrew *crew, MxTarget *target, const MxSnapshot *snapshot, int64_t time)
{
	Job job = { target, target->process, target->map_changes, *snapshot, .time = time };

	crew->offered++;
	if (snapshot->registers.known && mx_trial_prepare(target))
		g_array_append_val(crew->jobs, job);
}

void mx_crew_work(MxCrew *crew)
{
	guint count = MIN(crew->walkers->len,
			  crew->jobs->len / (crew->settings.walkers ? 1 : SAMPLES_PER_WALKER));

	if (count < 2)
		return;
	crew->next_job = 0;
	for (guint i = 1; i < count; i++)
		g_thread_pool_push(crew->threads, &g_array_index(crew->walkers, Walker, i), NULL);
	walk_jobs(crew, &g_array_index(crew->walkers, Walker, 0));
	while (--count)
		g_async_queue_pop(crew->finished);
	for (guint i = 0; i < crew->jobs->len; i++) {
		Job *job = &g_array_index(crew->jobs, Job, i);

		if (job->frames)
			g_hash_table_insert(crew->by_stack, (void *)job->snapshot.stack, job);
	}
}

void mx_crew_walk(MxCrew *crew, MxTarget *target, const MxSnapshot *snapshot,
		  MxRuntimeThread *notes, MxFrames *frames)
{
	const Job *job = crew ? g_hash_table_lookup(crew->by_stack, snapshot->stack) : NULL;
	size_t start = frames->depth;

	/* The process may have exec'd or mapped something since the round began. */
	if (!job || job->process != target->process || job->map_changes != target->map_changes ||
	    start + job->depth >= MX_MAX_STACK_DEPTH) {
		mx_target_walk(target, snapshot, notes, frames);
		return;
	}
	const MxFrame *found = &g_array_index(job->frames, MxFrame, job->first);
	size_t size = job->depth * sizeof(MxFrame);

	crew->taken++;
	if (crew->settings.checks) {
		mx_target_walk(target, snapshot, notes, frames);
		crew->differences += frames->depth != start + job->depth ||
				     memcmp(frames->frames + start, found, size) != 0;
		return;
	}
	mx_target_begin(target, snapshot);
	memcpy(frames->frames + start, found, size);
	frames->depth += job->depth;
}

void mx_crew_end_round(MxCrew *crew)
{
	g_hash_table_remove_all(crew->by_stack);
	g_array_set_size(crew->jobs, 0);
	for (guint i = 0; i < crew->walkers->len; i++)
		g_array_set_size(g_array_index(crew->walkers, Walker, i).frames, 0);
}

void mx_crew_finish(MxCrew *crew, MxLog *log)
{
	if (crew->taken)
		mx_log_note(log, 0,
			    "%u threads shared the walking of %" PRIu64 " of %" PRIu64 " samples",
			    crew->walkers->len, crew->taken, crew->offered);
	if (crew->settings.checks)
		mx_log_note(log, 0, "one thread found other frames for %" PRIu64 " of those",
			    crew->differences);
	g_thread_pool_free(crew->threads, FALSE, TRUE);
	g_async_queue_unref(crew->finished);
	g_array_unref(crew->walkers);
	g_array_unref(crew->jobs);
	g_hash_table_unref(crew->by_stack);
	g_free(crew);
}
