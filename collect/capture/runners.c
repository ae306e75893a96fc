#include "collect/capture/runners.h"

#include "collect/system/clock.h"
#include "common/base/file.h"

/* A thread that has not run for this many looks is idle. */
#define IDLE_LOOKS 64
#define SWEEP_SHARE 10

struct MxRunners {
	pid_t pid;
	int64_t slack;
	GHashTable *threads; /* MxRunner by tid */
	GPtrArray *lively;   /* those that are not idle */
	int64_t explained;   /* of the process's CPU time */
	int64_t next_sweep;
};

static void free_runner(void *runner)
{
	mx_close(&((MxRunner *)runner)->fd);
	g_free(runner);
}

MxRunners *mx_runners_new(pid_t pid, int64_t slack)
{
	MxRunners runners = { .pid = pid,
			      .slack = slack,
			      .threads = g_hash_table_new_full(NULL, NULL, NULL, free_runner),
			      .lively = g_ptr_array_new() };

	return g_memdup2(&runners, sizeof(runners));
}

void mx_runners_free(MxRunners *runners)
{
	g_ptr_array_unref(runners->lively);
	g_hash_table_unref(runners->threads);
	g_free(runners);
}

MxRunner *mx_runners_get(const MxRunners *runners, pid_t tid)
{
	return g_hash_table_lookup(runners->threads, GINT_TO_POINTER(tid));
}

void mx_runners_add(MxRunners *runners, pid_t tid)
{
	if (mx_runners_get(runners, tid))
		return;

	MxRunner *runner = g_memdup2(&(MxRunner){ .tid = tid, .fd = -1 }, sizeof(MxRunner));

	g_hash_table_insert(runners->threads, GINT_TO_POINTER(tid), runner);
	g_ptr_array_add(runners->lively, runner);
}

void mx_runners_remove(MxRunners *runners, pid_t tid)
{
	g_ptr_array_remove_fast(runners->lively, mx_runners_get(runners, tid));
	g_hash_table_remove(runners->threads, GINT_TO_POINTER(tid));
}

unsigned mx_runners_count(const MxRunners *runners)
{
	return g_hash_table_size(runners->threads);
}

bool mx_runners_read(MxRunners *runners, MxRunner *runner)
{
	MxProcSchedule last = runner->schedule;

	mx_proc_schedule(runners->pid, runner->tid, &runner->fd, &runner->schedule);
	runners->explained += runner->schedule.time - last.time;
	return runner->schedule.time != last.time || runner->schedule.turns != last.turns;
}

int64_t mx_runner_cover(MxRunner *runner, int64_t now)
{
	int64_t last = runner->covered;

	runner->covered = now - runner->schedule.delay;
	return last ? runner->covered - last : INT64_MAX;
}

static void wake_idle(MxRunners *runners)
{
	GHashTableIter iterator;
	MxRunner *runner;

	g_hash_table_iter_init(&iterator, runners->threads);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&runner)) {
		if (runner->idle_looks < IDLE_LOOKS ||
		    mx_proc_thread_time(runners->pid, runner->tid) == runner->schedule.time)
			continue;
		runner->idle_looks = 0;
		g_ptr_array_add(runners->lively, runner);
	}
}

static void visit_lively(MxRunners *runners, guint first, MxRunnerFunc visit, void *context)
{
	int64_t now = mx_clock_now();

	for (guint i = runners->lively->len; i-- > first;) {
		MxRunner *runner = runners->lively->pdata[i];
		bool has_run = mx_runners_read(runners, runner);

		if (has_run) {
			runner->idle_looks = 0;
			runner->was_asleep =
				!mx_proc_stat(runners->pid, runner->tid, &runner->stat) ||
				!runner->stat.runnable || runner->stat.exiting;
		}
		if (runner->was_asleep)
			mx_runner_cover(runner, now);
		else if (has_run)
			visit(runner, context);
		if (!has_run && ++runner->idle_looks >= IDLE_LOOKS) {
			runner->covered = 0;
			mx_close(&runner->fd);
			g_ptr_array_remove_index_fast(runners->lively, i);
		}
	}
}

/* The process's clock is read before its threads', so time that they explain is never missed. */
void mx_runners_visit(MxRunners *runners, MxRunnerFunc visit, void *context)
{
	int64_t time =
		runners->lively->len < mx_runners_count(runners) ? mx_proc_time(runners->pid) : 0;

	visit_lively(runners, 0, visit, context);

	int64_t start = mx_clock_now();
	guint known = runners->lively->len;

	if (time - runners->explained <= runners->slack || start < runners->next_sweep)
		return;
	wake_idle(runners);
	runners->next_sweep = mx_clock_ration(start, SWEEP_SHARE);
	visit_lively(runners, known, visit, context);
	/* The rest was used by threads that are gone. */
	runners->explained = MAX(runners->explained, time);
}
