#include "collect/capture/proc_poll.h"

#include <sys/prctl.h>
#include <unistd.h>

#include "collect/event/maps.h"
#include "collect/system/clock.h"
#include "collect/system/proc.h"

/* A process's threads and its mappings each take at most this part of mx's time. */
#define SHARE 30
/* A child has its id a moment before it is listed. */
#define RECOUNT_INTERVAL (200 * MX_MILLISECOND)

/* The state of things when a list was last read. */
typedef struct {
	int64_t time, cpu_time;
	int64_t next; /* the earliest for another poll */
	pid_t newest_id;
} ProcScan;

typedef struct {
	pid_t pid;
	MxProcStat stat;
	int64_t cpu_time;
	GHashTable *threads;  /* the set of their ids */
	GHashTable *mappings; /* the set of the lines that were reported, or NULL */
	GArray *ranges;       /* MxMapEvent: what those say */
	ProcScan at_threads, at_mappings;
} PolledProcess;

struct MxProcPoll {
	const MxSink *sink;
	pid_t root;
	bool descendants, adopts;
	GQueue processes; /* parents before children */
	GHashTable *by_pid;
	GHashTable *earlier_children; /* children that mx had before it started the program */
	ProcScan now;
};

static void report(const MxProcPoll *poller, MxEvent event)
{
	event.time = poller->now.time;
	poller->sink->handle(&event, poller->sink->context);
}

static PolledProcess *add_process(MxProcPoll *poller, pid_t pid, const MxProcStat *stat)
{
	PolledProcess *process = g_new(PolledProcess, 1);

	*process = (PolledProcess){ .pid = pid,
				    .stat = *stat,
				    .cpu_time = -1,
				    .threads = g_hash_table_new(NULL, NULL),
				    .ranges = g_array_new(FALSE, FALSE, sizeof(MxMapEvent)),
				    .at_threads.cpu_time = -1,
				    .at_mappings.cpu_time = -1 };
	g_hash_table_add(process->threads, GINT_TO_POINTER(pid));
	g_hash_table_insert(poller->by_pid, GINT_TO_POINTER(pid), process);
	g_queue_push_tail(&poller->processes, process);
	return process;
}

static void free_process(void *data)
{
	PolledProcess *process = data;

	g_hash_table_unref(process->threads);
	g_clear_pointer(&process->mappings, g_hash_table_unref);
	g_array_unref(process->ranges);
	g_free(process);
}

/* Takes in a process that ran before the recording if @creator is 0, or whose parent is gone. */
static void admit(MxProcPoll *poller, pid_t pid, const PolledProcess *parent, pid_t creator)
{
	MxEvent event = { .kind = creator ? MX_EVENT_FORK : MX_EVENT_FOUND,
			  .pid = pid,
			  .tid = pid,
			  .parent_pid = parent ? parent->pid : poller->root,
			  .parent_tid = creator };
	MxProcStat stat;

	if (pid == getpid() || g_hash_table_contains(poller->by_pid, GINT_TO_POINTER(pid)) ||
	    !mx_proc_stat(pid, 0, &stat) || mx_proc_has_exited(&stat))
		return;
	event.name = stat.name;
	report(poller, event);
	/* Its first poll then finds the exec, if there has been one. */
	stat.forked |= creator != 0;
	add_process(poller, pid, &stat);
}

MxProcPoll *mx_proc_poll_new(pid_t root, bool launched, bool descendants, const MxSink *sink,
			     int64_t time)
{
	g_autoptr(GArray) children = mx_proc_children(getpid());
	MxProcPoll *poller = g_new(MxProcPoll, 1);
	MxProcStat stat = { 0 };

	*poller = (MxProcPoll){ .sink = sink,
				.root = root,
				.descendants = descendants,
				.adopts = launched && descendants,
				.by_pid = g_hash_table_new_full(NULL, NULL, NULL, free_process),
				.earlier_children = mx_proc_id_set(children),
				.now.time = time };
	if (poller->adopts)
		prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (launched) {
		mx_proc_stat(root, 0, &stat);
		add_process(poller, root, &stat);
	} else {
		admit(poller, root, NULL, 0);
	}
	return poller;
}

void mx_proc_poll_free(MxProcPoll *poller)
{
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	g_queue_clear(&poller->processes);
	g_hash_table_unref(poller->by_pid);
	g_hash_table_unref(poller->earlier_children);
	g_free(poller);
}

/* Ends the threads that are not in @alive, which may be NULL, but never the first. */
static void end_threads(const MxProcPoll *poller, PolledProcess *process, GHashTable *alive)
{
	GHashTableIter iterator;
	void *tid;

	g_hash_table_iter_init(&iterator, process->threads);
	while (g_hash_table_iter_next(&iterator, &tid, NULL)) {
		if (GPOINTER_TO_INT(tid) == process->pid ||
		    (alive && g_hash_table_contains(alive, tid)))
			continue;
		report(poller, (MxEvent){ .kind = MX_EVENT_EXIT,
					  .pid = process->pid,
					  .tid = GPOINTER_TO_INT(tid) });
		g_hash_table_iter_remove(&iterator);
	}
}

static void start_thread(const MxProcPoll *poller, PolledProcess *process, pid_t tid)
{
	MxProcStat stat;

	if (!mx_proc_stat(process->pid, tid, &stat) || stat.exiting)
		return;
	g_hash_table_add(process->threads, GINT_TO_POINTER(tid));
	report(poller, (MxEvent){ .kind = MX_EVENT_FOUND,
				  .pid = process->pid,
				  .tid = tid,
				  .name = stat.name });
}

static void note_scan(const MxProcPoll *poller, ProcScan *scan, int64_t cpu_time, int64_t start)
{
	*scan = (ProcScan){ poller->now.time, cpu_time, mx_clock_next_due(start, SHARE),
			    poller->now.newest_id };
}

static bool may_have_grown(const MxProcPoll *poller, const ProcScan *scan)
{
	return scan->newest_id != poller->now.newest_id ||
	       poller->now.time - scan->time > RECOUNT_INTERVAL;
}

static void count_threads(MxProcPoll *poller, PolledProcess *process, bool is_first_count)
{
	ProcScan *scan = &process->at_threads;
	bool is_due = mx_clock_now() >= scan->next;

	if (process->stat.usage.threads == g_hash_table_size(process->threads) &&
	    (scan->cpu_time == process->cpu_time || !is_due || !may_have_grown(poller, scan)))
		return;

	int64_t start = mx_clock_used();
	g_autoptr(GArray) tids = mx_proc_threads(process->pid);
	g_autoptr(GHashTable) alive = mx_proc_id_set(tids);
	bool lists_children = poller->descendants && is_due;

	end_threads(poller, process, alive);
	for (guint i = 0; i < tids->len; i++) {
		pid_t tid = g_array_index(tids, pid_t, i);
		g_autoptr(GArray) children =
			lists_children ? mx_proc_children_of_thread(process->pid, tid) : NULL;

		if (!g_hash_table_contains(process->threads, GINT_TO_POINTER(tid)))
			start_thread(poller, process, tid);
		for (guint j = 0; children && j < children->len; j++)
			admit(poller, g_array_index(children, pid_t, j), process,
			      is_first_count ? 0 : process->pid);
	}
	if (is_due)
		note_scan(poller, scan, process->cpu_time, start);
}

static void add_range(void *line, G_GNUC_UNUSED void *value, void *ranges)
{
	MxMapEvent map = { 0 };

	if (mx_maps_parse(line, &map))
		g_array_append_val(ranges, map);
}

static void read_mappings(const MxProcPoll *poller, PolledProcess *process)
{
	if (process->at_mappings.cpu_time == process->cpu_time ||
	    mx_clock_now() < process->at_mappings.next)
		return;

	int64_t start = mx_clock_used();
	g_autofree char *maps = mx_proc_read(
		process->stat.exiting ? mx_proc_live_thread(process->pid) : process->pid, "maps",
		NULL);

	/* The time that the sink takes to open new files is not the price of a poll. */
	note_scan(poller, &process->at_mappings, process->cpu_time, start);
	if (!maps)
		return;
	mx_maps_report(
		(MxEvent){ .time = poller->now.time, .pid = process->pid, .tid = process->pid },
		maps, &process->mappings, poller->sink->handle, poller->sink->context);
	g_hash_table_foreach(process->mappings, add_range, g_array_set_size(process->ranges, 0));
}

static bool has_new_image(const MxProcStat *old, const MxProcStat *now)
{
	return (old->forked && !now->forked) ||
	       (old->stack_start && now->stack_start &&
		(old->stack_start != now->stack_start || old->code_end != now->code_end));
}

static bool is_mid_exec(pid_t pid, const MxProcStat *stat)
{
	g_autofree char *maps =
		stat->code_end || stat->exiting ? NULL : mx_proc_read(pid, "maps", NULL);

	return maps;
}

/* Returns false once it has exited. */
static bool scan_process(MxProcPoll *poller, PolledProcess *process, bool is_first_count)
{
	int64_t cpu_time = mx_proc_time(process->pid);
	MxProcStat stat;

	if (cpu_time < 0 || cpu_time != process->cpu_time || process->stat.exiting) {
		if (!mx_proc_stat(process->pid, 0, &stat) || mx_proc_has_exited(&stat) ||
		    stat.start_ns != process->stat.start_ns)
			return false;
		if (is_mid_exec(process->pid, &stat))
			return true;
		if (has_new_image(&process->stat, &stat)) {
			end_threads(poller, process, NULL);
			g_clear_pointer(&process->mappings, g_hash_table_unref);
			g_array_set_size(process->ranges, 0);
			process->at_mappings.next = 0;
			report(poller, (MxEvent){ .kind = MX_EVENT_EXEC,
						  .pid = process->pid,
						  .tid = process->pid,
						  .name = stat.name });
		}
		/* While its first thread is dead, a process hides what tells its images apart. */
		stat.stack_start = stat.stack_start ?: process->stat.stack_start;
		stat.code_end = stat.code_end ?: process->stat.code_end;
		process->stat = stat;
		process->cpu_time = cpu_time;
	}
	read_mappings(poller, process);
	count_threads(poller, process, is_first_count);
	return true;
}

static const MxMapEvent *find_range(const PolledProcess *process, uint64_t address)
{
	for (guint i = 0; i < process->ranges->len; i++) {
		const MxMapEvent *range = &g_array_index(process->ranges, MxMapEvent, i);

		if (address - range->start < range->size)
			return range;
	}
	return NULL;
}

/* Another library may have taken its place. */
static bool is_still_mapped(const PolledProcess *process, const MxMapEvent *range)
{
	if (*range->path != '/' || process->stat.exiting)
		return true;

	g_autofree char *link = mx_proc_map_file(process->pid, range->start, range->size);
	g_autofree char *file = g_file_read_link(link, NULL);

	return !g_strcmp0(file, range->path);
}

void mx_proc_poll_note_thread(MxProcPoll *poller, const MxEvent *sample)
{
	PolledProcess *process = g_hash_table_lookup(poller->by_pid, GINT_TO_POINTER(sample->pid));

	if (process && g_hash_table_add(process->threads, GINT_TO_POINTER(sample->tid)))
		poller->sink->handle(&(MxEvent){ .kind = MX_EVENT_FOUND,
						 .time = sample->time,
						 .pid = sample->pid,
						 .tid = sample->tid,
						 .name = sample->name },
				     poller->sink->context);
}

bool mx_proc_poll_cover_pc(MxProcPoll *poller, pid_t pid, uint64_t pc)
{
	PolledProcess *process = g_hash_table_lookup(poller->by_pid, GINT_TO_POINTER(pid));
	const MxMapEvent *range = process ? find_range(process, pc) : NULL;
	MxProcStat stat;

	if (!process || (range && is_still_mapped(process, range)))
		return true;
	if (!mx_proc_stat(pid, 0, &stat) || has_new_image(&process->stat, &stat))
		return false;
	process->at_mappings = (ProcScan){ .cpu_time = -1 };
	read_mappings(poller, process);
	return true;
}

static void adopt_orphans(MxProcPoll *poller)
{
	g_autoptr(GArray) children = mx_proc_children_of_thread(getpid(), getpid());

	for (guint i = 0; i < children->len; i++) {
		pid_t pid = g_array_index(children, pid_t, i);

		if (!g_hash_table_contains(poller->earlier_children, GINT_TO_POINTER(pid)) &&
		    !g_hash_table_contains(poller->by_pid, GINT_TO_POINTER(pid)) &&
		    !mx_proc_reap(pid))
			admit(poller, pid, NULL, 0);
	}
}

void mx_proc_poll_run(MxProcPoll *poller, int64_t time, bool in_full)
{
	bool is_first_count = !poller->now.newest_id && !poller->adopts;

	poller->now = (ProcScan){ .time = time, .newest_id = mx_proc_newest_id() ?: -1 };
	for (GList *link = poller->processes.head, *next; link; link = next) {
		PolledProcess *process = link->data;

		if (in_full)
			process->at_threads = (ProcScan){ .cpu_time = -1 };

		bool runs = scan_process(poller, process, is_first_count);

		next = link->next;
		if (runs)
			continue;
		end_threads(poller, process, NULL);
		report(poller, (MxEvent){ .kind = MX_EVENT_EXIT,
					  .pid = process->pid,
					  .tid = process->pid });
		g_queue_delete_link(&poller->processes, link);
		g_hash_table_remove(poller->by_pid, GINT_TO_POINTER(process->pid));
	}
	if (poller->adopts)
		adopt_orphans(poller);
}
