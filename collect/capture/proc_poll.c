#include "collect/capture/proc_poll.h"

#include <inttypes.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "collect/capture/attach.h"
#include "collect/system/clock.h"
#include "collect/system/proc.h"

/* A process's threads and its mappings each take at most this part of mx's time. */
#define SHARE 30
/* A child has its id a moment before it is listed. */
#define RECOUNT_INTERVAL (200 * MX_MILLISECOND)

/* The state of things when a list was last read. */
typedef struct {
	int64_t time, cpu_time;
	int64_t next; /* the earliest for another look */
	pid_t newest_id;
} Look;

typedef struct {
	uint64_t start, end;
	const char *path; /* or NULL */
} Range;

typedef struct {
	pid_t pid;
	MxProcStat stat;
	int64_t cpu_time;
	GHashTable *threads;  /* the set of their ids */
	GHashTable *mappings; /* the set of the lines that were reported, or NULL */
	GArray *ranges;       /* what those say */
	Look at_threads, at_mappings;
} Member;

struct MxCensus {
	const MxSink *sink;
	pid_t root;
	bool descendants, adopts;
	GQueue members; /* parents before children */
	GHashTable *by_pid;
	GHashTable *strangers; /* children that mx had before it started the program */
	Look now;
};

static void report(const MxCensus *census, MxEvent event)
{
	event.time = census->now.time;
	census->sink->handle(&event, census->sink->context);
}

static Member *add_member(MxCensus *census, pid_t pid, const MxProcStat *stat)
{
	Member *member = g_new(Member, 1);

	*member = (Member){ .pid = pid,
			    .stat = *stat,
			    .cpu_time = -1,
			    .threads = g_hash_table_new(NULL, NULL),
			    .ranges = g_array_new(FALSE, FALSE, sizeof(Range)),
			    .at_threads.cpu_time = -1,
			    .at_mappings.cpu_time = -1 };
	g_hash_table_add(member->threads, GINT_TO_POINTER(pid));
	g_hash_table_insert(census->by_pid, GINT_TO_POINTER(pid), member);
	g_queue_push_tail(&census->members, member);
	return member;
}

static void free_member(void *data)
{
	Member *member = data;

	g_hash_table_unref(member->threads);
	g_clear_pointer(&member->mappings, g_hash_table_unref);
	g_array_unref(member->ranges);
	g_free(member);
}

/* Takes in a process that ran before the recording if @creator is 0, or whose parent is gone. */
static void admit(MxCensus *census, pid_t pid, const Member *parent, pid_t creator)
{
	MxEvent event = { .kind = creator ? MX_EVENT_FORK : MX_EVENT_FOUND,
			  .pid = pid,
			  .tid = pid,
			  .parent_pid = parent ? parent->pid : census->root,
			  .parent_tid = creator };
	MxProcStat stat;

	if (pid == getpid() || g_hash_table_contains(census->by_pid, GINT_TO_POINTER(pid)) ||
	    !mx_proc_stat(pid, 0, &stat) || mx_proc_has_exited(&stat))
		return;
	event.name = stat.name;
	report(census, event);
	/* Its first look then finds the exec, if there has been one. */
	stat.forked |= creator != 0;
	add_member(census, pid, &stat);
}

static GHashTable *set_of(GArray *ids)
{
	GHashTable *set = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < ids->len; i++)
		g_hash_table_add(set, GINT_TO_POINTER(g_array_index(ids, pid_t, i)));
	g_array_unref(ids);
	return set;
}

MxCensus *mx_census_new(pid_t root, bool launched, bool descendants, const MxSink *sink,
			int64_t time)
{
	MxCensus *census = g_new(MxCensus, 1);
	MxProcStat stat = { 0 };

	*census = (MxCensus){ .sink = sink,
			      .root = root,
			      .descendants = descendants,
			      .adopts = launched && descendants,
			      .by_pid = g_hash_table_new_full(NULL, NULL, NULL, free_member),
			      .strangers = set_of(mx_proc_children(getpid())),
			      .now.time = time };
	if (census->adopts)
		prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (launched) {
		mx_proc_stat(root, 0, &stat);
		add_member(census, root, &stat);
	} else {
		admit(census, root, NULL, 0);
	}
	return census;
}

void mx_census_free(MxCensus *census)
{
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	g_queue_clear(&census->members);
	g_hash_table_unref(census->by_pid);
	g_hash_table_unref(census->strangers);
	g_free(census);
}

/* Ends the threads that are not in @alive, which may be NULL, but never the first. */
static void end_threads(const MxCensus *census, Member *member, GHashTable *alive)
{
	GHashTableIter iterator;
	void *tid;

	g_hash_table_iter_init(&iterator, member->threads);
	while (g_hash_table_iter_next(&iterator, &tid, NULL)) {
		if (GPOINTER_TO_INT(tid) == member->pid ||
		    (alive && g_hash_table_contains(alive, tid)))
			continue;
		report(census, (MxEvent){ .kind = MX_EVENT_EXIT,
					  .pid = member->pid,
					  .tid = GPOINTER_TO_INT(tid) });
		g_hash_table_iter_remove(&iterator);
	}
}

static void start_thread(const MxCensus *census, Member *member, pid_t tid)
{
	MxProcStat stat;

	if (!mx_proc_stat(member->pid, tid, &stat) || stat.exiting)
		return;
	g_hash_table_add(member->threads, GINT_TO_POINTER(tid));
	report(census,
	       (MxEvent){
		       .kind = MX_EVENT_FOUND, .pid = member->pid, .tid = tid, .name = stat.name });
}

static void note_look(const MxCensus *census, Look *look, int64_t cpu_time, int64_t start)
{
	*look = (Look){ census->now.time, cpu_time, mx_clock_ration(start, SHARE),
			census->now.newest_id };
}

static bool may_have_grown(const MxCensus *census, const Look *look)
{
	return look->newest_id != census->now.newest_id ||
	       census->now.time - look->time > RECOUNT_INTERVAL;
}

static void count_threads(MxCensus *census, Member *member, bool is_first_count)
{
	Look *look = &member->at_threads;
	bool is_due = mx_clock_now() >= look->next;

	if (member->stat.usage.threads == g_hash_table_size(member->threads) &&
	    (look->cpu_time == member->cpu_time || !is_due || !may_have_grown(census, look)))
		return;

	int64_t start = mx_clock_used();
	g_autoptr(GArray) tids = mx_proc_threads(member->pid);
	g_autoptr(GHashTable) alive = set_of(g_array_ref(tids));
	bool lists_children = census->descendants && is_due;

	end_threads(census, member, alive);
	for (guint i = 0; i < tids->len; i++) {
		pid_t tid = g_array_index(tids, pid_t, i);
		g_autoptr(GArray) children =
			lists_children ? mx_proc_children_of_thread(member->pid, tid) : NULL;

		if (!g_hash_table_contains(member->threads, GINT_TO_POINTER(tid)))
			start_thread(census, member, tid);
		for (guint j = 0; children && j < children->len; j++)
			admit(census, g_array_index(children, pid_t, j), member,
			      is_first_count ? 0 : member->pid);
	}
	if (is_due)
		note_look(census, look, member->cpu_time, start);
}

static void add_range(void *line, G_GNUC_UNUSED void *value, void *ranges)
{
	char *rest;
	Range range = { .start = strtoull(line, &rest, 16), .path = strchr(line, '/') };

	range.end = strtoull(rest + 1, NULL, 16);
	g_array_append_val(ranges, range);
}

static void read_mappings(const MxCensus *census, Member *member)
{
	if (member->at_mappings.cpu_time == member->cpu_time ||
	    mx_clock_now() < member->at_mappings.next)
		return;

	int64_t start = mx_clock_used();
	g_autofree char *maps =
		mx_proc_read(member->stat.exiting ? mx_proc_live_thread(member->pid) : member->pid,
			     "maps", NULL);

	/* The time that the sink takes to open new files is not the price of a look. */
	note_look(census, &member->at_mappings, member->cpu_time, start);
	if (!maps)
		return;
	mx_attach_describe_mappings(
		(MxEvent){ .time = census->now.time, .pid = member->pid, .tid = member->pid }, maps,
		&member->mappings, census->sink->handle, census->sink->context);
	g_hash_table_foreach(member->mappings, add_range, g_array_set_size(member->ranges, 0));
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
static bool look_at(MxCensus *census, Member *member, bool is_first_count)
{
	int64_t cpu_time = mx_proc_time(member->pid);
	MxProcStat stat;

	if (cpu_time < 0 || cpu_time != member->cpu_time || member->stat.exiting) {
		if (!mx_proc_stat(member->pid, 0, &stat) || mx_proc_has_exited(&stat) ||
		    stat.start_ns != member->stat.start_ns)
			return false;
		if (is_mid_exec(member->pid, &stat))
			return true;
		if (has_new_image(&member->stat, &stat)) {
			end_threads(census, member, NULL);
			g_clear_pointer(&member->mappings, g_hash_table_unref);
			g_array_set_size(member->ranges, 0);
			member->at_mappings.next = 0;
			report(census, (MxEvent){ .kind = MX_EVENT_EXEC,
						  .pid = member->pid,
						  .tid = member->pid,
						  .name = stat.name });
		}
		/* While its first thread is dead, a process hides what tells its images apart. */
		stat.stack_start = stat.stack_start ?: member->stat.stack_start;
		stat.code_end = stat.code_end ?: member->stat.code_end;
		member->stat = stat;
		member->cpu_time = cpu_time;
	}
	read_mappings(census, member);
	count_threads(census, member, is_first_count);
	return true;
}

static const Range *find_range(const Member *member, uint64_t address)
{
	for (guint i = 0; i < member->ranges->len; i++) {
		const Range *range = &g_array_index(member->ranges, Range, i);

		if (range->start <= address && address < range->end)
			return range;
	}
	return NULL;
}

/* Another library may have taken its place. */
static bool is_still_mapped(const Member *member, const Range *range)
{
	if (!range->path || member->stat.exiting)
		return true;

	g_autofree char *link = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64,
						member->pid, range->start, range->end);
	g_autofree char *file = g_file_read_link(link, NULL);

	return !g_strcmp0(file, range->path);
}

void mx_census_note_thread(MxCensus *census, const MxEvent *hit)
{
	Member *member = g_hash_table_lookup(census->by_pid, GINT_TO_POINTER(hit->pid));

	if (member && g_hash_table_add(member->threads, GINT_TO_POINTER(hit->tid)))
		census->sink->handle(&(MxEvent){ .kind = MX_EVENT_FOUND,
						 .time = hit->time,
						 .pid = hit->pid,
						 .tid = hit->tid,
						 .name = hit->name },
				     census->sink->context);
}

bool mx_census_explain(MxCensus *census, pid_t pid, uint64_t pc)
{
	Member *member = g_hash_table_lookup(census->by_pid, GINT_TO_POINTER(pid));
	const Range *range = member ? find_range(member, pc) : NULL;
	MxProcStat stat;

	if (!member || (range && is_still_mapped(member, range)))
		return true;
	if (!mx_proc_stat(pid, 0, &stat) || has_new_image(&member->stat, &stat))
		return false;
	member->at_mappings = (Look){ .cpu_time = -1 };
	read_mappings(census, member);
	return true;
}

static void adopt_orphans(MxCensus *census)
{
	g_autoptr(GArray) children = mx_proc_children_of_thread(getpid(), getpid());

	for (guint i = 0; i < children->len; i++) {
		pid_t pid = g_array_index(children, pid_t, i);

		if (!g_hash_table_contains(census->strangers, GINT_TO_POINTER(pid)) &&
		    !g_hash_table_contains(census->by_pid, GINT_TO_POINTER(pid)) &&
		    !mx_proc_reap(pid))
			admit(census, pid, NULL, 0);
	}
}

void mx_census_take(MxCensus *census, int64_t time, bool in_full)
{
	bool is_first_count = !census->now.newest_id && !census->adopts;

	census->now = (Look){ .time = time, .newest_id = mx_proc_newest_id() ?: -1 };
	for (GList *link = census->members.head, *next; link; link = next) {
		Member *member = link->data;

		if (in_full)
			member->at_threads = (Look){ .cpu_time = -1 };

		bool runs = look_at(census, member, is_first_count);

		next = link->next;
		if (runs)
			continue;
		end_threads(census, member, NULL);
		report(census,
		       (MxEvent){ .kind = MX_EVENT_EXIT, .pid = member->pid, .tid = member->pid });
		g_queue_delete_link(&census->members, link);
		g_hash_table_remove(census->by_pid, GINT_TO_POINTER(member->pid));
	}
	if (census->adopts)
		adopt_orphans(census);
}
