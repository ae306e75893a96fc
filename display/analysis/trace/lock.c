#include "display/analysis/trace/lock.h"

#include <string.h>

#include "common/base/error.h"
#include "common/format/waits.h"
#include "display/analysis/trace/runtimes.h"
#include "display/symbol/demangle.h"

#define JAVA_LOCK "Java lock"
#define PYTHON_LOCK "Python lock"
#define PYTHON_WAIT "Python wait"

static const struct {
	const char *name;
	bool is_exclusive, is_native;
} kinds[] = {
	{ MX_LABEL_MUTEX, true, true },       { MX_LABEL_RWLOCK, true, true },
	{ MX_LABEL_CONDITION, false, true },  { MX_LABEL_SEMAPHORE, false, true },
	{ MX_LABEL_GIL, true, false },        { MX_LABEL_JAVA_MONITOR, true, false },
	{ JAVA_LOCK, true, false },           { MX_LABEL_JAVA_WAIT, false, false },
	{ MX_LABEL_JAVA_PARK, false, false }, { PYTHON_LOCK, true, false },
	{ PYTHON_WAIT, false, false },
};

#define UNKNOWN_KIND G_N_ELEMENTS(kinds)

struct MxLocks {
	const MxProfile *profile;
	unsigned sync, count, wait; /* events */
	GHashTable *kinds;          /* one more than the kind, by a label and a stack */
	MxTree *known;              /* paths of a process, a label, a kind and a thread */
	GArray *numbers;            /* uint32_t: the lock of each kind's node */
	GArray *locks;              /* MxLock */
	bool *is_traced;            /* by experiment, from 1 */
	int64_t untraced;
};

static bool traces_locks(const MxExperiment *experiment)
{
	const GArray *events = experiment->manifest->events;

	for (guint i = 0; i < events->len; i++)
		if (g_str_equal(g_array_index(events, MxEventType, i).name,
				mx_trace_events[MX_TRACE_SYNC_TIME].name))
			return true;
	return false;
}

MxLocks *mx_locks_new(const MxProfile *profile, GError **error)
{
	unsigned wait = mx_profile_find_event(profile, mx_wait_events[MX_WAIT_LOCK].name);
	MxTraceEvents traced;

	mx_trace_find(&traced, profile);
	if (wait == MX_MAX_EVENTS && traced.events[MX_TRACE_SYNC_TIME] == MX_MAX_EVENTS) {
		mx_fail(error, MX_ERROR_USAGE,
			"locks were not traced; record them with 'mx collect -s on'");
		return NULL;
	}

	MxLocks *locks = g_new(MxLocks, 1);

	*locks = (MxLocks){ .profile = profile,
			    .sync = traced.events[MX_TRACE_SYNC_TIME],
			    .count = traced.events[MX_TRACE_SYNC_COUNT],
			    .wait = wait,
			    .kinds = g_hash_table_new(NULL, NULL),
			    .known = mx_tree_new(),
			    .numbers = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
			    .locks = g_array_new(FALSE, FALSE, sizeof(MxLock)),
			    .is_traced = g_new0(bool, profile->experiments->len + 1) };
	for (guint i = 0; i < profile->experiments->len; i++)
		locks->is_traced[i + 1] = traces_locks(profile->experiments->pdata[i]);
	return locks;
}

void mx_locks_free(MxLocks *locks)
{
	g_free(locks->is_traced);
	g_array_unref(locks->locks);
	g_array_unref(locks->numbers);
	mx_tree_free(locks->known);
	g_hash_table_unref(locks->kinds);
	g_free(locks);
}

MxEventSet mx_locks_times(const MxLocks *locks)
{
	return mx_event_set(locks->sync) | mx_event_set(locks->wait);
}

MxEventSet mx_locks_counts(const MxLocks *locks)
{
	return mx_event_set(locks->count);
}

/* The label of @sample, or a finer one. */
static const char *refine_label(const MxLocks *locks, const MxSample *sample)
{
	static const char *const python_labels[] = { [MX_PYTHON_NO_WAIT] = "",
						     [MX_PYTHON_LOCK] = PYTHON_LOCK,
						     [MX_PYTHON_SIGNAL] = PYTHON_WAIT };
	const MxProfile *profile = locks->profile;
	const char *label = mx_label_text(profile->recorded, sample->label);
	uint32_t stack = sample->stack;

	if (g_str_equal(label, MX_LABEL_JAVA_PARK) && mx_java_parks_for_lock(profile, stack))
		return JAVA_LOCK;
	/* Python's locks are semaphores. Their sampled waits are shown, which have Python frames.
	 */
	if (g_str_has_prefix(label, MX_LABEL_SEMAPHORE) && locks->wait != MX_MAX_EVENTS &&
	    mx_python_is_leaf(profile, stack))
		return "";
	return *label ? label : python_labels[mx_python_wait(profile, stack)];
}

static unsigned find_kind(const char *label)
{
	for (unsigned i = 0; i < UNKNOWN_KIND; i++)
		if (g_str_has_prefix(label, kinds[i].name) &&
		    label[strlen(kinds[i].name)] == (kinds[i].is_native ? ' ' : '\0'))
			return i;
	return UNKNOWN_KIND;
}

static unsigned kind_of(MxLocks *locks, const MxSample *sample)
{
	/* GLib hashes only the lower half. */
	void *key = GSIZE_TO_POINTER((uint64_t)sample->label << 32 |
				     (sample->stack ^ sample->label << 12));
	unsigned found = GPOINTER_TO_UINT(g_hash_table_lookup(locks->kinds, key));

	if (!found) {
		found = find_kind(refine_label(locks, sample)) + 1;
		g_hash_table_insert(locks->kinds, key, GUINT_TO_POINTER(found));
	}
	return found - 1;
}

static uint32_t intern_lock(MxLocks *locks, const MxThread *thread, uint32_t label, unsigned kind)
{
	MxTree *known = locks->known;
	uint32_t node = mx_tree_child(known, 0, thread->process->index);

	node = mx_tree_child(known, mx_tree_child(known, node, label), kind);
	if (node >= locks->numbers->len) {
		MxLock lock = { .process = thread->process,
				.kind = kinds[kind].name,
				.label = mx_label_text(locks->profile->recorded, label),
				.is_exclusive = kinds[kind].is_exclusive,
				.is_native = kinds[kind].is_native };

		g_array_append_val(locks->locks, lock);
		g_array_append_val(g_array_set_size(locks->numbers, node), locks->locks->len);
	}

	uint32_t number = g_array_index(locks->numbers, uint32_t, node), before = known->count;

	mx_tree_child(known, node, thread->index);
	g_array_index(locks->locks, MxLock, number - 1).threads += known->count - before;
	return number;
}

uint32_t mx_locks_classify(const MxThread *thread, const MxSample *sample, void *context)
{
	MxLocks *locks = context;
	bool is_sampled = sample->event == locks->wait;

	if (!is_sampled && sample->event != locks->sync && sample->event != locks->count)
		return 0;

	unsigned kind = kind_of(locks, sample);

	if (kind == UNKNOWN_KIND && is_sampled &&
	    !locks->is_traced[thread->process->experiment->number])
		locks->untraced += sample->weight;
	if (kind == UNKNOWN_KIND || kinds[kind].is_native == is_sampled)
		return 0;
	return intern_lock(locks, thread, sample->label, kind);
}

int64_t mx_locks_untraced_time(const MxLocks *locks)
{
	return locks->untraced;
}

const MxLock *mx_lock(const MxLocks *locks, uint32_t number)
{
	return &g_array_index(locks->locks, MxLock, number - 1);
}

char *mx_lock_address(const MxLock *lock)
{
	const char *address = lock->label + strlen(lock->kind) + 1;

	return lock->is_native ? g_strndup(address, strcspn(address, " ")) : NULL;
}

char *mx_lock_variable(const MxLock *lock)
{
	const char *space =
		lock->is_native ? strchr(lock->label + strlen(lock->kind) + 1, ' ') : NULL;

	if (!space)
		return NULL;

	/* GCC numbers the static variables of functions, as in "lock.0". */
	const char *name = space + 1, *offset = strchrnul(name, '+');
	g_autofree char *symbol = g_strndup(name, strcspn(name, ".@+"));
	g_autofree char *demangled = mx_demangle(symbol, false);

	return g_strconcat(demangled ?: symbol, offset, NULL);
}
