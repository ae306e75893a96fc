#include "collect/walk/parallel_walk.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "collect/walk/read_only.h"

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
} Job;

typedef struct {
	MxFrames *scratch;
	GArray *frames;
} Walker;

struct MxTeam {
	MxTeamSettings settings;
	GArray *walkers;
	GThreadPool *threads;
	GAsyncQueue *finished;
	GArray *jobs;
	atomic_uint next_job;
	GHashTable *by_stack; /* the jobs that were walked */
	uint64_t offered, taken, differences;
};

static void walk_jobs(MxTeam *team, Walker *walker)
{
	g_autoptr(GHashTable) trials =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)mx_trial_free);

	for (guint next; walker->frames->len < MAX_FRAMES_PER_WALKER &&
			 (next = atomic_fetch_add(&team->next_job, 1)) < team->jobs->len;) {
		Job *job = &g_array_index(team->jobs, Job, next);
		MxTrial *trial = g_hash_table_lookup(trials, job->target);

		if (!trial)
			g_hash_table_insert(trials, job->target, trial = mx_trial_new(job->target));
		if (!mx_trial_walk(trial, &job->snapshot, job->time, walker->scratch,
				   &job->needed_stack))
			continue;
		job->frames = walker->frames;
		job->first = walker->frames->len;
		job->depth = walker->scratch->depth;
		g_array_append_vals(walker->frames, walker->scratch->frames, job->depth);
	}
}

static void run_walker(void *walker, void *context)
{
	MxTeam *team = context;

	walk_jobs(team, walker);
	g_async_queue_push(team->finished, walker);
}

static void clear_walker(void *data)
{
	Walker *walker = data;

	g_free(walker->scratch);
	g_array_unref(walker->frames);
}

MxTeam *mx_team_new(MxTeamSettings settings, unsigned cpus)
{
	unsigned count = settings.walkers ?: MIN(cpus / CPUS_PER_WALKER, MAX_CHOSEN_WALKERS);

	if (count < 2)
		return NULL;

	MxTeam *team = g_new0(MxTeam, 1);

	team->settings = settings;
	team->walkers = g_array_new(FALSE, FALSE, sizeof(Walker));
	g_array_set_clear_func(team->walkers, clear_walker);
	team->threads = g_thread_pool_new(run_walker, team, (int)count - 1, TRUE, NULL);
	/* A limit on processes may have allowed fewer. */
	for (guint i = 0; i <= g_thread_pool_get_num_threads(team->threads); i++) {
		Walker walker = { g_new(MxFrames, 1), g_array_new(FALSE, FALSE, sizeof(MxFrame)) };

		g_array_append_val(team->walkers, walker);
	}
	team->finished = g_async_queue_new();
	team->jobs = g_array_new(FALSE, FALSE, sizeof(Job));
	team->by_stack = g_hash_table_new(NULL, NULL);
	return team;
}

bool mx_team_is_faster(const MxTeam *team, unsigned stride)
{
	return team->walkers->len > stride;
}

void mx_team_offer(MxTeam *team, MxTarget *target, const MxSnapshot *snapshot, int64_t time)
{
	Job job = { target, target->process, target->map_changes, *snapshot, .time = time };

	team->offered++;
	if (snapshot->registers.known && snapshot->stack && mx_trial_prepare(target))
		g_array_append_val(team->jobs, job);
}

void mx_team_work(MxTeam *team)
{
	guint count = MIN(team->walkers->len,
			  team->jobs->len / (team->settings.walkers ? 1 : SAMPLES_PER_WALKER));

	if (count < (team->settings.walkers ? 1 : 2))
		return;
	team->next_job = 0;
	for (guint i = 1; i < count; i++)
		g_thread_pool_push(team->threads, &g_array_index(team->walkers, Walker, i), NULL);
	walk_jobs(team, &g_array_index(team->walkers, Walker, 0));
	while (--count)
		g_async_queue_pop(team->finished);
	for (guint i = 0; i < team->jobs->len; i++) {
		Job *job = &g_array_index(team->jobs, Job, i);

		if (job->frames)
			g_hash_table_insert(team->by_stack, (void *)job->snapshot.stack, job);
	}
}

void mx_team_walk(MxTeam *team, MxTarget *target, const MxSnapshot *snapshot,
		  MxRuntimeThread *notes, MxFrames *frames)
{
	const Job *job = team ? g_hash_table_lookup(team->by_stack, snapshot->stack) : NULL;
	size_t start = frames->depth;

	/* The process may have exec'd or mapped something since, and the stack's memory be reused.
	 */
	if (!job ||
	    memcmp(job->snapshot.registers.value, snapshot->registers.value,
		   sizeof(snapshot->registers.value)) != 0 ||
	    job->process != target->process || job->map_changes != target->map_changes ||
	    start + job->depth >= MX_MAX_STACK_DEPTH) {
		mx_target_walk(target, snapshot, notes, frames);
		return;
	}
	const MxFrame *found = &g_array_index(job->frames, MxFrame, job->first);
	size_t size = job->depth * sizeof(MxFrame);

	team->taken++;
	if (team->settings.checks) {
		mx_target_walk(target, snapshot, notes, frames);
		team->differences += frames->depth != start + job->depth ||
				     memcmp(frames->frames + start, found, size) != 0;
		return;
	}
	mx_target_begin(target, snapshot);
	target->needed_stack = job->needed_stack;
	memcpy(frames->frames + start, found, size);
	frames->depth += job->depth;
}

void mx_team_end_round(MxTeam *team)
{
	g_hash_table_remove_all(team->by_stack);
	g_array_set_size(team->jobs, 0);
	for (guint i = 0; i < team->walkers->len; i++)
		g_array_set_size(g_array_index(team->walkers, Walker, i).frames, 0);
}

void mx_team_finish(MxTeam *team, MxLog *log)
{
	if (team->taken)
		mx_log_note(log, 0,
			    "%u threads shared the walking of %" PRIu64 " of %" PRIu64 " samples",
			    team->walkers->len, team->taken, team->offered);
	if (team->settings.checks)
		mx_log_note(log, 0, "one thread found other frames for %" PRIu64 " of those",
			    team->differences);
	g_thread_pool_free(team->threads, FALSE, TRUE);
	g_async_queue_unref(team->finished);
	g_array_unref(team->walkers);
	g_array_unref(team->jobs);
	g_hash_table_unref(team->by_stack);
	g_free(team);
}
