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
	int file;       /* its schedstat, or -1; it does not change while readers have the thread */
	atomic_int cpu; /* where it was last seen */

	int64_t time, last_change;
	bool is_idle;
} ActiveThread;

typedef struct {
	GHashTable *threads; /* Thread by tid */
	int64_t explained;   /* of its CPU time, by its threads' */
} ActiveProcess;

struct MxActiveThreads {
	GHashTable *processes; /* by pid */
	unsigned thread_count;
	bool has_changed;
	int64_t next_update;

	GMutex lock;
	GPtrArray *recent; /* never changed, but replaced */
	GHashTable *pids;  /* the same */
};

struct MxThreadSearch {
	MxActiveThreads *active;
	int cpu;
	int own_file;
	int64_t switched;  /* when the reader got the CPU, by the scheduler's clock */
	GHashTable *times; /* by tid, as it last saw them */
	pid_t last_found;
	bool is_guess;
	guint next;
};

static void clear_thread(void *thread)
{
	mx_close(&((ActiveThread *)thread)->file);
}

static void release_thread(void *thread)
{
	g_atomic_rc_box_release_full(thread, clear_thread);
}

static void free_process(void *process)
{
	g_hash_table_unref(((ActiveProcess *)process)->threads);
	g_free(process);
}

MxActiveThreads *mx_active_threads_new(void)
{
	MxActiveThreads *active = g_new0(MxActiveThreads, 1);

	active->processes = g_hash_table_new_full(NULL, NULL, NULL, free_process);
	active->recent = g_ptr_array_new();
	active->pids = g_hash_table_new(NULL, NULL);
	return active;
}

void mx_active_threads_free(MxActiveThreads *active)
{
	g_ptr_array_unref(active->recent);
	g_hash_table_unref(active->pids);
	g_hash_table_unref(active->processes);
	g_free(active);
}

static void add_thread(MxActiveThreads *active, pid_t pid, pid_t tid)
{
	ActiveProcess *process = g_hash_table_lookup(active->processes, GINT_TO_POINTER(pid));
	ActiveThread *thread = g_atomic_rc_box_new0(ActiveThread);
	MxProcSchedule schedule;

	if (!process) {
		process = g_new0(ActiveProcess, 1);
		process->threads = g_hash_table_new_full(NULL, NULL, NULL, release_thread);
		g_hash_table_insert(active->processes, GINT_TO_POINTER(pid), process);
	}
	*thread = (ActiveThread){ pid, tid, .file = -1, .cpu = -1 };
	mx_proc_schedule(pid, tid, &thread->file, &schedule);
	g_hash_table_insert(process->threads, GINT_TO_POINTER(tid), thread);
}

void mx_active_threads_follow(MxActiveThreads *active, const MxEvent *event, bool is_recorded)
{
	void *pid = GINT_TO_POINTER(event->pid);
	ActiveProcess *process = g_hash_table_lookup(active->processes, pid);

	if (!is_recorded || event->kind == MX_EVENT_EXEC)
		active->has_changed |= g_hash_table_remove(active->processes, pid);
	if (!is_recorded || (event->kind == MX_EVENT_MAP && process))
		return;
	if (event->kind != MX_EVENT_EXIT)
		add_thread(active, event->pid, event->tid);
	else if (process)
		g_hash_table_remove(process->threads, GINT_TO_POINTER(event->tid));
	active->has_changed = true;
}

static int64_t read_time(const ActiveThread *thread)
{
	MxProcSchedule schedule;
	int file = thread->file;

	if (file < 0)
		return mx_proc_thread_time(thread->pid, thread->tid);
	return mx_proc_schedule(thread->pid, thread->tid, &file, &schedule) ? schedule.time : -1;
}

static void update_thread(MxActiveThreads *active, ActiveProcess *process, ActiveThread *thread)
{
	int64_t time = read_time(thread), now = mx_clock_now();
	MxProcStat stat;

	if (time > thread->time || !thread->last_change)
		thread->last_change = now;

	bool is_idle = now - thread->last_change > IDLE_TIME;

	active->has_changed |= is_idle != thread->is_idle;
	thread->is_idle = is_idle;
	if (time <= thread->time)
		return;
	process->explained += time - thread->time;
	thread->time = time;
	if (mx_proc_stat(thread->pid, thread->tid, &stat))
		thread->cpu = stat.cpu;
}

static void update_threads(MxActiveThreads *active, ActiveProcess *process, bool idle_ones)
{
	GHashTableIter iterator;
	ActiveThread *thread;

	g_hash_table_iter_init(&iterator, process->threads);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&thread))
		if (thread->is_idle == idle_ones)
			update_thread(active, process, thread);
}

/* The process's clock is read before its threads', so time that they explain is never missed. */
static void update_process(void *pid, void *data, void *active)
{
	ActiveProcess *process = data;
	int64_t time = mx_proc_time(GPOINTER_TO_INT(pid));

	update_threads(active, process, false);
	if (time - process->explained <= UNEXPLAINED_TIME)
		return;
	update_threads(active, process, true);
	/* The rest was used by threads that are gone. */
	process->explained = MAX(process->explained, time);
}

static void publish(MxActiveThreads *active)
{
	g_autoptr(GPtrArray) recent = g_ptr_array_new_with_free_func(release_thread);
	g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
	bool are_few = active->thread_count <= FEW_THREADS;
	GHashTableIter processes, threads;
	ActiveProcess *process;
	ActiveThread *thread;
	void *pid;

	g_hash_table_iter_init(&processes, active->processes);
	while (g_hash_table_iter_next(&processes, &pid, (void **)&process)) {
		g_hash_table_add(pids, pid);
		g_hash_table_iter_init(&threads, process->threads);
		while (g_hash_table_iter_next(&threads, NULL, (void **)&thread))
			if (are_few || !thread->is_idle)
				g_ptr_array_add(recent, g_atomic_rc_box_acquire(thread));
	}

	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&active->lock);

	g_ptr_array_unref(active->recent);
	g_hash_table_unref(active->pids);
	active->recent = g_steal_pointer(&recent);
	active->pids = g_steal_pointer(&pids);
}

static void count_threads(G_GNUC_UNUSED void *pid, void *process, void *count)
{
	*(unsigned *)count += g_hash_table_size(((ActiveProcess *)process)->threads);
}

void mx_active_threads_update(MxActiveThreads *active)
{
	int64_t start = mx_clock_now();

	if (active->has_changed) {
		active->thread_count = 0;
		g_hash_table_foreach(active->processes, count_threads, &active->thread_count);
	}
	if (active->thread_count > FEW_THREADS && start >= active->next_update) {
		int64_t used = mx_clock_used();

		g_hash_table_foreach(active->processes, update_process, active);
		active->next_update =
			MAX(mx_clock_next_due(used, UPDATE_SHARE), start + UPDATE_INTERVAL);
	}
	if (active->has_changed)
		publish(active);
	active->has_changed = false;
}

MxThreadSearch *mx_thread_search_new(MxActiveThreads *active, int cpu)
{
	MxThreadSearch search = { active, cpu, -1, .times = g_hash_table_new(NULL, NULL) };

	return g_memdup2(&search, sizeof(search));
}

void mx_thread_search_free(MxThreadSearch *search)
{
	mx_close(&search->own_file);
	g_hash_table_unref(search->times);
	g_free(search);
}

/* Of the threads that wait for a CPU, the one that has just lost it was last accounted for then. */
static bool was_just_preempted(MxThreadSearch *search, pid_t pid, pid_t tid)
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

static bool is_the_one(MxThreadSearch *search, const ActiveThread *thread)
{
	void *tid = GINT_TO_POINTER(thread->tid), *time = GSIZE_TO_POINTER(read_time(thread));

	if (g_hash_table_lookup(search->times, tid) == time)
		return false;
	g_hash_table_insert(search->times, tid, time);
	return was_just_preempted(search, thread->pid, thread->tid);
}

static const ActiveThread *search_recent(MxThreadSearch *search, const GPtrArray *recent)
{
	for (int pass = 0; pass < 2; pass++)
		for (guint i = 0; i < recent->len; i++) {
			const ActiveThread *thread = recent->pdata[i];

			if ((pass ? thread->cpu == search->cpu
				  : thread->tid == search->last_found) &&
			    is_the_one(search, thread))
				return thread;
		}
	for (guint i = 0; i < MIN(recent->len, FEW_THREADS); i++) {
		const ActiveThread *thread = recent->pdata[search->next++ % recent->len];

		if (is_the_one(search, thread))
			return thread;
	}
	return NULL;
}

/* A thread can come and go between two rounds, and meanwhile has one of the latest ids. */
static void search_newest(MxThreadSearch *search, GHashTable *pids, pid_t *pid, pid_t *tid)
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

void mx_thread_search_find(MxThreadSearch *search, MxPrevious *previous)
{
	/* First of all, since whatever accounts for the reader's own time moves this on. */
	search->switched = mx_proc_last_run(getpid(), gettid(), &search->own_file);
	g_mutex_lock(&search->active->lock);

	g_autoptr(GPtrArray) recent = g_ptr_array_ref(search->active->recent);
	g_autoptr(GHashTable) pids = g_hash_table_ref(search->active->pids);

	g_mutex_unlock(&search->active->lock);
	if (g_hash_table_size(search->times) > MAX_REMEMBERED)
		g_hash_table_remove_all(search->times);

	const ActiveThread *thread = search_recent(search, recent);

	if (thread) {
		previous->pid = thread->pid;
		previous->tid = search->last_found = thread->tid;
	} else {
		search_newest(search, pids, &previous->pid, &previous->tid);
	}
	previous->is_guess = search->is_guess;
}
