#include "collect/capture/readers/watch_list.h"

#include "common/base/units.h"

/* Each deep sample keeps its thread a subject for between so many intervals longer. */
#define LEAST_DEEP_INTERVALS 16
#define MOST_DEEP_INTERVALS 100
#define LONGEST_DEEP MX_SECOND

struct MxSubjects {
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

#define READING(subjects)                                                                          \
	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =                                      \
		g_rw_lock_reader_locker_new(&(subjects)->lock)
#define WRITING(subjects)                                                                          \
	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) locker =                                      \
		g_rw_lock_writer_locker_new(&(subjects)->lock)

MxSubjects *mx_subjects_new(void)
{
	MxSubjects *subjects = g_new0(MxSubjects, 1);

	g_rw_lock_init(&subjects->lock);
	subjects->heaps = g_hash_table_new_full(NULL, NULL, NULL, g_atomic_rc_box_release);
	subjects->deep = g_hash_table_new(NULL, NULL);
	subjects->deep_time = g_hash_table_new(NULL, NULL);
	subjects->user_modes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	subjects->curgs = g_hash_table_new(NULL, NULL);
	subjects->excluded = g_hash_table_new(NULL, NULL);
	return subjects;
}

void mx_subjects_free(MxSubjects *subjects)
{
	g_hash_table_unref(subjects->heaps);
	g_hash_table_unref(subjects->deep);
	g_hash_table_unref(subjects->deep_time);
	g_hash_table_unref(subjects->user_modes);
	g_hash_table_unref(subjects->curgs);
	g_hash_table_unref(subjects->excluded);
	g_rw_lock_clear(&subjects->lock);
	g_free(subjects);
}

static bool has(GHashTable *table, pid_t id)
{
	return g_hash_table_contains(table, GINT_TO_POINTER(id));
}

bool mx_subjects_find(MxSubjects *subjects, pid_t pid, pid_t tid, MxSubject *subject)
{
	READING(subjects);
	MxHeapReader *heap = g_hash_table_lookup(subjects->heaps, GINT_TO_POINTER(pid));
	const MxUserMode *user_mode =
		g_hash_table_lookup(subjects->user_modes, GINT_TO_POINTER(tid));

	if (!(subjects->all || heap || has(subjects->deep, tid)) || has(subjects->excluded, tid))
		return false;
	*subject = (MxSubject){ .pid = pid,
				.tid = tid,
				.heap = heap ? g_atomic_rc_box_acquire(heap) : NULL,
				.may_be_deep = g_hash_table_size(subjects->deep),
				.user_mode = user_mode ? *user_mode : (MxUserMode){ 0 },
				.curg_address = GPOINTER_TO_SIZE(
					g_hash_table_lookup(subjects->curgs, GINT_TO_POINTER(tid))),
				.execs = subjects->execs };
	return true;
}

void mx_subject_clear(MxSubject *subject)
{
	g_clear_pointer(&subject->heap, g_atomic_rc_box_release);
}

bool mx_subjects_need_holding(MxSubjects *subjects, pid_t pid, pid_t tid)
{
	READING(subjects);

	return (has(subjects->heaps, pid) || has(subjects->deep, tid)) &&
	       !has(subjects->excluded, tid);
}

bool mx_subjects_are_none(MxSubjects *subjects)
{
	READING(subjects);

	return !subjects->all && !g_hash_table_size(subjects->heaps) &&
	       !g_hash_table_size(subjects->deep);
}

void mx_subjects_set_all(MxSubjects *subjects, bool all)
{
	WRITING(subjects);

	subjects->all = all;
}

void mx_subjects_set_heap(MxSubjects *subjects, pid_t pid, MxHeapReader *heap)
{
	/* Only this thread changes the table, so it may look without the lock. */
	if (g_hash_table_lookup(subjects->heaps, GINT_TO_POINTER(pid)) == heap)
		return;

	WRITING(subjects);

	if (heap)
		g_hash_table_insert(subjects->heaps, GINT_TO_POINTER(pid),
				    g_atomic_rc_box_acquire(heap));
	else
		g_hash_table_remove(subjects->heaps, GINT_TO_POINTER(pid));
}

static int64_t find_time(GHashTable *table, pid_t tid)
{
	return (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(table, GINT_TO_POINTER(tid)));
}

void mx_subjects_note_deep(MxSubjects *subjects, pid_t tid, int64_t time, int64_t weight,
			   int64_t passing)
{
	WRITING(subjects);
	int64_t sum = find_time(subjects->deep_time, tid) + weight;
	int64_t end = MAX(find_time(subjects->deep, tid), time) +
		      CLAMP(2 * sum, LEAST_DEEP_INTERVALS * weight, MOST_DEEP_INTERVALS * weight);

	g_hash_table_insert(subjects->deep_time, GINT_TO_POINTER(tid), GSIZE_TO_POINTER(sum));
	if (sum > passing)
		g_hash_table_insert(subjects->deep, GINT_TO_POINTER(tid),
				    GSIZE_TO_POINTER(MIN(end, time + LONGEST_DEEP)));
}

static gboolean is_over(G_GNUC_UNUSED void *tid, void *time, void *now)
{
	return GPOINTER_TO_SIZE(time) < GPOINTER_TO_SIZE(now);
}

void mx_subjects_expire(MxSubjects *subjects, int64_t now)
{
	if (!g_hash_table_find(subjects->deep, is_over, GSIZE_TO_POINTER(now)))
		return;

	WRITING(subjects);

	g_hash_table_foreach_remove(subjects->deep, is_over, GSIZE_TO_POINTER(now));
}

void mx_subjects_set_user_mode(MxSubjects *subjects, pid_t tid, MxUserMode user_mode)
{
	const MxUserMode *known = g_hash_table_lookup(subjects->user_modes, GINT_TO_POINTER(tid));

	if ((known ? known->address : 0) == user_mode.address)
		return;

	WRITING(subjects);

	g_hash_table_insert(subjects->user_modes, GINT_TO_POINTER(tid),
			    g_memdup2(&user_mode, sizeof(user_mode)));
}

void mx_subjects_set_curg(MxSubjects *subjects, pid_t tid, uint64_t address)
{
	WRITING(subjects);

	g_hash_table_insert(subjects->curgs, GINT_TO_POINTER(tid), GSIZE_TO_POINTER(address));
}

void mx_subjects_exclude(MxSubjects *subjects, pid_t tid)
{
	WRITING(subjects);

	g_hash_table_add(subjects->excluded, GINT_TO_POINTER(tid));
}

bool mx_subjects_exclude_any(MxSubjects *subjects)
{
	READING(subjects);

	return g_hash_table_size(subjects->excluded);
}

void mx_subjects_note_exec(MxSubjects *subjects, pid_t tid)
{
	WRITING(subjects);

	g_hash_table_remove(subjects->excluded, GINT_TO_POINTER(tid));
	subjects->execs++;
}

void mx_subjects_note_exit(MxSubjects *subjects, pid_t tid)
{
	WRITING(subjects);

	g_hash_table_remove(subjects->deep, GINT_TO_POINTER(tid));
	g_hash_table_remove(subjects->deep_time, GINT_TO_POINTER(tid));
	g_hash_table_remove(subjects->user_modes, GINT_TO_POINTER(tid));
	g_hash_table_remove(subjects->curgs, GINT_TO_POINTER(tid));
	g_hash_table_remove(subjects->excluded, GINT_TO_POINTER(tid));
}
