#include "collect/capture/readers/watch_list.h"

#include "common/base/units.h"

/* Each deep sample keeps its thread watched for between so many intervals longer. */
#define LEAST_DEEP_INTERVALS 16
#define MOST_DEEP_INTERVALS 100
#define LONGEST_DEEP MX_SECOND

struct MxWatchList {
	GRWLock lock;
	bool all;
	unsigned execs;
	GHashTable *heaps;      /* by pid */
	GHashTable *deep;       /* by tid, up to when */
	GHashTable *deep_time;  /* by tid, in all */
	GHashTable *user_modes; /* by tid */
	GHashTable *curgs;      /* by tid */
	GHashTable *excluded;   /* a set of tids */
};

#define READING(list)                                                                              \
	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =                                      \
		g_rw_lock_reader_locker_new(&(list)->lock)
#define WRITING(list)                                                                              \
	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) locker =                                      \
		g_rw_lock_writer_locker_new(&(list)->lock)

MxWatchList *mx_watch_list_new(void)
{
	MxWatchList *list = g_new0(MxWatchList, 1);

	g_rw_lock_init(&list->lock);
	list->heaps = g_hash_table_new_full(NULL, NULL, NULL, g_atomic_rc_box_release);
	list->deep = g_hash_table_new(NULL, NULL);
	list->deep_time = g_hash_table_new(NULL, NULL);
	list->user_modes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	list->curgs = g_hash_table_new(NULL, NULL);
	list->excluded = g_hash_table_new(NULL, NULL);
	return list;
}

void mx_watch_list_free(MxWatchList *list)
{
	g_hash_table_unref(list->heaps);
	g_hash_table_unref(list->deep);
	g_hash_table_unref(list->deep_time);
	g_hash_table_unref(list->user_modes);
	g_hash_table_unref(list->curgs);
	g_hash_table_unref(list->excluded);
	g_rw_lock_clear(&list->lock);
	g_free(list);
}

static bool has(GHashTable *table, pid_t id)
{
	return g_hash_table_contains(table, GINT_TO_POINTER(id));
}

bool mx_watch_list_find(MxWatchList *list, pid_t pid, pid_t tid, MxWatchedThread *watched)
{
	READING(list);
	MxHeapReader *heap = g_hash_table_lookup(list->heaps, GINT_TO_POINTER(pid));
	const MxUserMode *user_mode = g_hash_table_lookup(list->user_modes, GINT_TO_POINTER(tid));

	if (!(list->all || heap || has(list->deep, tid)) || has(list->excluded, tid))
		return false;
	*watched = (MxWatchedThread){ .pid = pid,
				      .tid = tid,
				      .heap = heap ? g_atomic_rc_box_acquire(heap) : NULL,
				      .may_be_deep = g_hash_table_size(list->deep),
				      .user_mode = user_mode ? *user_mode : (MxUserMode){ 0 },
				      .curg_address = GPOINTER_TO_SIZE(g_hash_table_lookup(
					      list->curgs, GINT_TO_POINTER(tid))),
				      .execs = list->execs };
	return true;
}

void mx_watched_thread_clear(MxWatchedThread *watched)
{
	g_clear_pointer(&watched->heap, g_atomic_rc_box_release);
}

bool mx_watch_list_needs_holding(MxWatchList *list, pid_t pid, pid_t tid)
{
	READING(list);

	return (has(list->heaps, pid) || has(list->deep, tid)) && !has(list->excluded, tid);
}

bool mx_watch_list_is_empty(MxWatchList *list)
{
	READING(list);

	return !list->all && !g_hash_table_size(list->heaps) && !g_hash_table_size(list->deep);
}

void mx_watch_list_set_all(MxWatchList *list, bool all)
{
	WRITING(list);

	list->all = all;
}

void mx_watch_list_set_heap(MxWatchList *list, pid_t pid, MxHeapReader *heap)
{
	/* Only this thread changes the table, so it may look without the lock. */
	if (g_hash_table_lookup(list->heaps, GINT_TO_POINTER(pid)) == heap)
		return;

	WRITING(list);

	if (heap)
		g_hash_table_insert(list->heaps, GINT_TO_POINTER(pid),
				    g_atomic_rc_box_acquire(heap));
	else
		g_hash_table_remove(list->heaps, GINT_TO_POINTER(pid));
}

static int64_t find_time(GHashTable *table, pid_t tid)
{
	return (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(table, GINT_TO_POINTER(tid)));
}

void mx_watch_list_note_deep(MxWatchList *list, pid_t tid, int64_t time, int64_t weight,
			     int64_t passing)
{
	WRITING(list);
	int64_t sum = find_time(list->deep_time, tid) + weight;
	int64_t end = MAX(find_time(list->deep, tid), time) +
		      CLAMP(2 * sum, LEAST_DEEP_INTERVALS * weight, MOST_DEEP_INTERVALS * weight);

	g_hash_table_insert(list->deep_time, GINT_TO_POINTER(tid), GSIZE_TO_POINTER(sum));
	if (sum > passing)
		g_hash_table_insert(list->deep, GINT_TO_POINTER(tid),
				    GSIZE_TO_POINTER(MIN(end, time + LONGEST_DEEP)));
}

static gboolean is_over(G_GNUC_UNUSED void *tid, void *time, void *now)
{
	return GPOINTER_TO_SIZE(time) < GPOINTER_TO_SIZE(now);
}

void mx_watch_list_expire(MxWatchList *list, int64_t now)
{
	if (!g_hash_table_find(list->deep, is_over, GSIZE_TO_POINTER(now)))
		return;

	WRITING(list);

	g_hash_table_foreach_remove(list->deep, is_over, GSIZE_TO_POINTER(now));
}

void mx_watch_list_set_user_mode(MxWatchList *list, pid_t tid, MxUserMode user_mode)
{
	const MxUserMode *known = g_hash_table_lookup(list->user_modes, GINT_TO_POINTER(tid));

	if ((known ? known->address : 0) == user_mode.address)
		return;

	WRITING(list);

	g_hash_table_insert(list->user_modes, GINT_TO_POINTER(tid),
			    g_memdup2(&user_mode, sizeof(user_mode)));
}

void mx_watch_list_set_curg(MxWatchList *list, pid_t tid, uint64_t address)
{
	WRITING(list);

	g_hash_table_insert(list->curgs, GINT_TO_POINTER(tid), GSIZE_TO_POINTER(address));
}

void mx_watch_list_exclude(MxWatchList *list, pid_t tid)
{
	WRITING(list);

	g_hash_table_add(list->excluded, GINT_TO_POINTER(tid));
}

bool mx_watch_list_excludes_any(MxWatchList *list)
{
	READING(list);

	return g_hash_table_size(list->excluded);
}

void mx_watch_list_note_exec(MxWatchList *list, pid_t tid)
{
	WRITING(list);

	g_hash_table_remove(list->excluded, GINT_TO_POINTER(tid));
	list->execs++;
}

void mx_watch_list_note_exit(MxWatchList *list, pid_t tid)
{
	WRITING(list);

	g_hash_table_remove(list->deep, GINT_TO_POINTER(tid));
	g_hash_table_remove(list->deep_time, GINT_TO_POINTER(tid));
	g_hash_table_remove(list->user_modes, GINT_TO_POINTER(tid));
	g_hash_table_remove(list->curgs, GINT_TO_POINTER(tid));
	g_hash_table_remove(list->excluded, GINT_TO_POINTER(tid));
}
