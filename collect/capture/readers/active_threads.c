#include "collect/capture/readers/active_threads.h"

#include <stdatomic.h>
#include <unistd.h>

#include "collect/system/clock.h"
#include "collect/system/proc.h"
#include "common/base/file.h"

/* A reader looks at no more threads than this, besides those that were last seen on its CPU. */
#define FEW_THREADS 48
#define UPDATE_INTERVAL (5 * MX_MILLISECOND)
#define UPDATE_SHARE 30
/* A thread that has not run for this long is idle. */
#define IDLE_TIME (600 * MX_MILLISECOND)
#define UNEXPLAINED_TIME (5 * MX_MILLISECOND)
#define NEWEST_THREADS 4
#define MAX_REMEMBERED 4096
#define SWITCH_TOLERANCE MX_MICROSECOND

/* An atomic GRcBox. */
typedef struct {
	pid_t pid, tid;
	int file;       /* its schedstat, or -1; it does not change while readers have the runner */
	atomic_int cpu; /* where it was last seen */

	int64_t time, last_change;
	bool is_idle;
} Runner;

typedef struct {
	GHashTable *threads; /* Runner by tid */
	int64_t explained;   /* of its CPU time, by its runners' */
} Process;

struct MxRunners {
	GHashTable *processes; /* by pid */
	unsigned thread_count;
	bool has_changed;
	int64_t next_update;

	GMutex lock;
	GPtrArray *lively; /* never changed, but replaced */
	GHashTable *pids;  /* the same */
};

struct MxRunnerSearch {
	MxRunners *runners;
	int cpu;
	int own_file;
	int64_t switched;  /* when the reader got the CPU, by the scheduler's clock */
	GHashTable *times; /* by tid, as it last saw them */
	pid_t last_found;
	bool is_guess;
	guint next;
};

static void clear_runner(void *runner)
{
	mx_close(&((Runner *)runner)->file);
}

static void release_runner(void *runner)
{
	g_atomic_rc_box_release_full(runner, clear_runner);
}

static void free_process(void *process)
{
	g_hash_table_unref(((Process *)process)->threads);
	g_free(process);
}

MxRunners *mx_runners_new(void)
{
	MxRunners *runners = g_new0(MxRunners, 1);

	runners->processes = g_hash_table_new_full(NULL, NULL, NULL, free_process);
	runners->lively = g_ptr_array_new();
	runners->pids = g_hash_table_new(NULL, NULL);
	return runners;
}

void mx_runners_free(MxRunners *runners)
{
	g_ptr_array_unref(runners->lively);
	g_hash_table_unref(runners->pids);
	g_hash_table_unref(runners->processes);
	g_free(runners);
}

static void add_runner(MxRunners *runners, pid_t pid, pid_t tid)
{
	Process *process = g_hash_table_lookup(runners->processes, GINT_TO_POINTER(pid));
	Runner *runner = g_atomic_rc_box_new0(Runner);
	MxProcSchedule schedule;

	if (!process) {
		process = g_new0(Process, 1);
		process->threads = g_hash_table_new_full(NULL, NULL, NULL, release_runner);
		g_hash_table_insert(runners->processes, GINT_TO_POINTER(pid), process);
	}
	*runner = (Runner){ pid, tid, .file = -1, .cpu = -1 };
	mx_proc_schedule(pid, tid, &runner->file, &schedule);
	g_hash_table_insert(process->threads, GINT_TO_POINTER(tid), runner);
}

void mx_runners_follow(MxRunners *runners, const MxEvent *event, bool is_recorded)
{
	void *pid = GINT_TO_POINTER(event->pid);
	Process *process = g_hash_table_lookup(runners->processes, pid);

	if (!is_recorded || event->kind == MX_EVENT_EXEC)
		runners->has_changed |= g_hash_table_remove(runners->processes, pid);
	if (!is_recorded || (event->kind == MX_EVENT_MAP && process))
		return;
	if (event->kind != MX_EVENT_EXIT)
		add_runner(runners, event->pid, event->tid);
	else if (process)
		g_hash_table_remove(process->threads, GINT_TO_POINTER(event->tid));
	runners->has_changed = true;
}

static int64_t read_time(const Runner *runner)
{
	MxProcSchedule schedule;
	int file = runner->file;

	if (file < 0)
		return mx_proc_thread_time(runner->pid, runner->tid);
	return mx_proc_schedule(runner->pid, runner->tid, &file, &schedule) ? schedule.time : -1;
}

static void update_runner(MxRunners *runners, Process *process, Runner *runner)
{
	int64_t time = read_time(runner), now = mx_clock_now();
	MxProcStat stat;

	if (time > runner->time || !runner->last_change)
		runner->last_change = now;

	bool is_idle = now - runner->last_change > IDLE_TIME;

	runners->has_changed |= is_idle != runner->is_idle;
	runner->is_idle = is_idle;
	if (time <= runner->time)
		return;
	process->explained += time - runner->time;
	runner->time = time;
	if (mx_proc_stat(runner->pid, runner->tid, &stat))
		runner->cpu = stat.cpu;
}

static void update_threads(MxRunners *runners, Process *process, bool idle_ones)
{
	GHashTableIter iterator;
	Runner *runner;

	g_hash_table_iter_init(&iterator, process->threads);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&runner))
		if (runner->is_idle == idle_ones)
			update_runner(runners, process, runner);
}

/* The process's clock is read before its threads', so time that they explain is never missed. */
static void update_process(void *pid, void *data, void *runners)
{
	Process *process = data;
	int64_t time = mx_proc_time(GPOINTER_TO_INT(pid));

	update_threads(runners, process, false);
	if (time - process->explained <= UNEXPLAINED_TIME)
		return;
	update_threads(runners, process, true);
	/* The rest was used by threads that are gone. */
	process->explained = MAX(process->explained, time);
}

static void publish(MxRunners *runners)
{
	g_autoptr(GPtrArray) lively = g_ptr_array_new_with_free_func(release_runner);
	g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
	bool are_few = runners->thread_count <= FEW_THREADS;
	GHashTableIter processes, threads;
	Process *process;
	Runner *runner;
	void *pid;

	g_hash_table_iter_init(&processes, runners->processes);
	while (g_hash_table_iter_next(&processes, &pid, (void **)&process)) {
		g_hash_table_add(pids, pid);
		g_hash_table_iter_init(&threads, process->threads);
		while (g_hash_table_iter_next(&threads, NULL, (void **)&runner))
			if (are_few || !runner->is_idle)
				g_ptr_array_add(lively, g_atomic_rc_box_acquire(runner));
	}

	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runners->lock);

	g_ptr_array_unref(runners->lively);
	g_hash_table_unref(runners->pids);
	runners->lively = g_steal_pointer(&lively);
	runners->pids = g_steal_pointer(&pids);
}

static void count_threads(G_GNUC_UNUSED void *pid, void *process, void *count)
{
	*(unsigned *)count += g_hash_table_size(((Process *)process)->threads);
}

void mx_runners_update(MxRunners *runners)
{
	int64_t start = mx_clock_now();

	if (runners->has_changed) {
		runners->thread_count = 0;
		g_hash_table_foreach(runners->processes, count_threads, &runners->thread_count);
	}
	if (runners->thread_count > FEW_THREADS && start >= runners->next_update) {
		int64_t used = mx_clock_used();

		g_hash_table_foreach(runners->processes, update_process, runners);
		runners->next_update =
			MAX(mx_clock_ration(used, UPDATE_SHARE), start + UPDATE_INTERVAL);
	}
	if (runners->has_changed)
		publish(runners);
	runners->has_changed = false;
}

MxRunnerSearch *mx_runner_search_new(MxRunners *runners, int cpu)
{
	MxRunnerSearch search = { runners, cpu, -1, .times = g_hash_table_new(NULL, NULL) };

	return g_memdup2(&search, sizeof(search));
}

void mx_runner_search_free(MxRunnerSearch *search)
{
	mx_close(&search->own_file);
	g_hash_table_unref(search->times);
	g_free(search);
}

/* Of the threads that wait for a CPU, the one that has just lost it was last accounted for then. */
static bool was_just_preempted(MxRunnerSearch *search, pid_t pid, pid_t tid)
{
	mx_autofd int file = -1;
	MxProcStat stat;

	if (!mx_proc_stat(pid, tid, &stat) || !stat.runnable || stat.cpu != search->cpu)
		return false;
	/* A kernel may be built without those times. */
	search->is_guess = !search->switched && stat.usage.threads > 1;
	return !search->switched ||
	       search->switched - mx_proc_last_run(pid, tid, &file) <= SWITCH_TOLERANCE;
}

static bool is_the_one(MxRunnerSearch *search, const Runner *runner)
{
	void *tid = GINT_TO_POINTER(runner->tid), *time = GSIZE_TO_POINTER(read_time(runner));

	if (g_hash_table_lookup(search->times, tid) == time)
		return false;
	g_hash_table_insert(search->times, tid, time);
	return was_just_preempted(search, runner->pid, runner->tid);
}

static const Runner *search_lively(MxRunnerSearch *search, const GPtrArray *lively)
{
	for (int pass = 0; pass < 2; pass++)
		for (guint i = 0; i < lively->len; i++) {
			const Runner *runner = lively->pdata[i];

			if ((pass ? runner->cpu == search->cpu
				  : runner->tid == search->last_found) &&
			    is_the_one(search, runner))
				return runner;
		}
	for (guint i = 0; i < MIN(lively->len, FEW_THREADS); i++) {
		const Runner *runner = lively->pdata[search->next++ % lively->len];

		if (is_the_one(search, runner))
			return runner;
	}
	return NULL;
}

/* A thread can come and go between two rounds, and meanwhile has one of the latest ids. */
static void search_newest(MxRunnerSearch *search, GHashTable *pids, pid_t *pid, pid_t *tid)
{
	pid_t newest = mx_proc_newest_id();

	for (pid_t id = newest; id > MAX(newest - NEWEST_THREADS, 0) && !*tid; id--) {
		/* Those that it has seen were in the list, or are of another process. */
		if (g_hash_table_contains(search->times, GINT_TO_POINTER(id)))
			continue;

		pid_t group = mx_proc_status_id(id, "Tgid");

		if (!g_hash_table_contains(pids, GINT_TO_POINTER(group))) {
			g_hash_table_add(search->times, GINT_TO_POINTER(id));
		} else if (was_just_preempted(search, group, id)) {
			*pid = group;
			*tid = id;
		}
	}
}

void mx_runner_search_find(MxRunnerSearch *search, MxPrevious *previous)
{
	/* First of all, since whatever accounts for the reader's own time moves this on. */
	search->switched = mx_proc_last_run(getpid(), gettid(), &search->own_file);
	g_mutex_lock(&search->runners->lock);

	g_autoptr(GPtrArray) lively = g_ptr_array_ref(search->runners->lively);
	g_autoptr(GHashTable) pids = g_hash_table_ref(search->runners->pids);

	g_mutex_unlock(&search->runners->lock);
	if (g_hash_table_size(search->times) > MAX_REMEMBERED)
		g_hash_table_remove_all(search->times);

	const Runner *runner = search_lively(search, lively);

	if (runner) {
		previous->pid = runner->pid;
		previous->tid = search->last_found = runner->tid;
	} else {
		search_newest(search, pids, &previous->pid, &previous->tid);
	}
	previous->is_guess = search->is_guess;
}
